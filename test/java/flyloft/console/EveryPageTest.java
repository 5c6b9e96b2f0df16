package flyloft.console;

import static flyloft.access.Permission.ANYONE;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.api.Route;
import flyloft.console.Visitor.Seen;
import flyloft.console.web.Page;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for each row of the page table. */
class EveryPageTest {
  private static final Map<String, Seen> AS_ADMIN = SampleSite.ADMIN.crawl(25);
  private static final Map<String, Seen> AS_LIMITED = SampleSite.LIMITED.crawl(25);

  private static Stream<Route> guarded(String method) {
    return Pages.all().stream()
        .map(Page::route)
        .filter(route -> route.method().equals(method) && route.permission() != ANYONE);
  }

  private static String example(Route route) {
    return route.path().replaceAll("\\{\\w+}", "1");
  }

  @Test
  void linksLeadToEveryPage() {
    assertThat(
            Stream.concat(AS_ADMIN.keySet().stream(), AS_LIMITED.keySet().stream())
                .flatMap(address -> Visitor.pageAt(address).stream())
                .map(Page::route))
        .containsAll(guarded("GET").toList());
  }

  @Test
  void noLinkIsBroken() {
    assertThat(AS_ADMIN)
        .allSatisfy(
            (address, seen) -> assertThat(seen.status()).as(address + seen.text()).isLessThan(400));
  }

  @Test
  void usersMarkupStaysText() {
    assertThat(AS_ADMIN)
        .allSatisfy(
            (address, seen) -> {
              if (seen.headers().getOrDefault("Content-Type", "").startsWith("text/html")) {
                assertThat(seen.html()).as(address).doesNotContain("<img src=x", " style=\"");
              }
              assertThat(seen.headers().get("Content-Security-Policy"))
                  .startsWith("default-src 'none'");
            });
  }

  @Test
  void aLimitedUserIsOfferedOnlyTheirOwnNodesAndPages() {
    assertThat(AS_LIMITED)
        .allSatisfy(
            (address, seen) -> {
              assertThat(seen.status()).as(address + seen.text()).isLessThan(400);
              assertThat(seen.html()).as(address).doesNotContainPattern(SampleSite.OTHERS_NODE);
            });
  }

  @Test
  void anAdminsAddressesShowALimitedUserNoOtherNode() {
    for (String address : AS_ADMIN.keySet()) {
      Seen seen = SampleSite.LIMITED.get(address);
      assertThat(seen.status()).as(address).isLessThan(500);
      // A page may repeat a name that its address gave it.
      SampleSite.OTHERS_NODE
          .matcher(seen.html())
          .results()
          .forEach(name -> assertThat(address).contains(name.group()));
    }
  }

  @Test
  void aStrangerIsSentToSignIn() {
    Visitor stranger = SampleSite.CONSOLE.visitor("");
    Stream.concat(guarded("GET"), guarded("POST"))
        .forEach(
            route ->
                assertThat(stranger.send(route.method(), example(route), "").next())
                    .startsWith("/sign-in"));
  }

  @Test
  void noPostIsTakenWithAnothersCsrfToken() {
    String form = "csrf-token=" + SampleSite.LIMITED.csrf();
    assertThat(guarded("POST"))
        .isNotEmpty()
        .allSatisfy(
            route ->
                assertThat(SampleSite.ADMIN.send("POST", example(route), form).text())
                    .contains("from another site or an earlier session"));
  }
}
