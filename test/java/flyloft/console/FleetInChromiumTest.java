package flyloft.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static flyloft.console.Routines.link;

import com.microsoft.playwright.Page;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the fleet's pages do by script. */
class FleetInChromiumTest {
  @AutoClose private static final Chromium CHROMIUM = new Chromium();

  private final Page page =
      CHROMIUM.open(SampleSite.CONSOLE.origin(), SampleSite.LIMITED.session());

  @AfterEach
  void noScriptFailedOrWasBlocked() {
    Assertions.assertThat(CHROMIUM.complaints()).isEmpty();
    page.context().close();
  }

  @Test
  void theListFollowsItsFiltersAndItsAddressFollowsTheList() {
    page.navigate("/flyloft/");
    assertThat(page.locator(".legend")).containsText("unchanged");
    page.keyboard().press("/");
    page.keyboard().type("db\n");
    page.waitForURL("**/nodes?search=db");
    assertThat(page.locator("#results tbody tr")).hasCount(4);

    page.locator("#field-status").selectOption("failed");

    assertThat(page).hasURL(Pattern.compile("/nodes\\?search=db&status=failed$"));
    assertThat(page.locator("#results tbody tr")).hasCount(1);
    link(page, "db04.sample.test").click();
    assertThat(page.locator(".alert.bad").first()).containsText("did not find a value");
  }

  @Test
  void aQueryIsCompletedAndItsCursorGoesToTheMistake() {
    page.navigate("/flyloft/query");
    page.locator("textarea").pressSequentially("inve");
    assertThat(page.locator("#suggestions")).hasText("inventory");
    page.keyboard().type("\n[facts.os.fam");
    assertThat(page.locator("#suggestions")).hasText("facts.os.family");
    page.keyboard().type("\n] { certname ~ '01' ");
    page.keyboard().press("Control+Enter");
    assertThat(page.locator(".error")).containsText("the query ends");
    assertThat(page.locator("textarea")).isFocused();

    page.keyboard().type("}");
    page.keyboard().press("Control+Enter");

    assertThat(page.locator("tbody")).hasText("RedHat");
  }

  @Test
  void onAPhoneTheMenuOpensAndTheThemeIsRemembered() {
    page.setViewportSize(390, 760);
    page.navigate("/flyloft/");
    page.locator(".bar button").click();
    page.locator("#theme").click();
    link(page, "Facts").click();

    assertThat(page.locator("h1")).hasText("Facts");
    assertThat(page.locator("html")).hasAttribute("data-theme", "dark");
  }
}
