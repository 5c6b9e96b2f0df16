package flyloft.console;

import flyloft.console.account.SignInPages;
import flyloft.console.admin.AccountPage;
import flyloft.console.admin.AuditPage;
import flyloft.console.admin.ReferencePages;
import flyloft.console.admin.SecretPages;
import flyloft.console.admin.TeamPages;
import flyloft.console.admin.TokenPages;
import flyloft.console.admin.UserPages;
import flyloft.console.certificates.CertificatePages;
import flyloft.console.compliance.CompliancePages;
import flyloft.console.compliance.PatchingPages;
import flyloft.console.deploys.DeployPages;
import flyloft.console.fleet.FactPages;
import flyloft.console.fleet.NodeCachePage;
import flyloft.console.fleet.NodeCatalogPages;
import flyloft.console.fleet.NodeExplainPages;
import flyloft.console.fleet.NodeFactPages;
import flyloft.console.fleet.NodeListPage;
import flyloft.console.fleet.NodePage;
import flyloft.console.fleet.OverviewPage;
import flyloft.console.fleet.QueryPage;
import flyloft.console.fleet.ReportPages;
import flyloft.console.fleet.SavedViewPages;
import flyloft.console.groups.GroupPages;
import flyloft.console.hiera.HieraPages;
import flyloft.console.impact.ImpactPages;
import flyloft.console.jobs.JobPages;
import flyloft.console.web.Page;
import java.util.List;
import java.util.stream.Stream;

/** The page table. Of two pages that fit a request, the earlier one answers. */
public final class Pages {
  private Pages() {}

  public static List<Page> all() {
    return Stream.of(
            // The menu has the same order.
            OverviewPage.all(),
            NodeListPage.all(),
            NodePage.all(),
            NodeFactPages.all(),
            NodeCatalogPages.all(),
            NodeExplainPages.all(),
            NodeCachePage.all(),
            ReportPages.all(),
            FactPages.all(),
            QueryPage.all(),
            SavedViewPages.all(),
            GroupPages.all(),
            HieraPages.all(),
            ImpactPages.all(),
            DeployPages.all(),
            JobPages.all(),
            PatchingPages.all(),
            CompliancePages.all(),
            CertificatePages.all(),
            UserPages.all(),
            TeamPages.all(),
            TokenPages.all(),
            SecretPages.all(),
            AuditPage.all(),
            ReferencePages.all(),
            AccountPage.all(),
            SignInPages.all())
        .flatMap(List::stream)
        .toList();
  }
}
