package flyloft.console;

import flyloft.console.account.SignInPages;
import flyloft.console.fleet.OverviewPage;
import flyloft.console.web.Page;
import java.util.List;
import java.util.stream.Stream;

/** The page table. Of two pages that fit a request, the earlier one answers. */
public final class Pages {
  private Pages() {}

  public static List<Page> all() {
    return Stream.of(
            // The menu has the same order.
            OverviewPage.all(), SignInPages.all())
        .flatMap(List::stream)
        .toList();
  }
}
