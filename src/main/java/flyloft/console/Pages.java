package flyloft.console;

import flyloft.console.account.SignInPages;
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
            SignInPages.all())
        .flatMap(List::stream)
        .toList();
  }
}
