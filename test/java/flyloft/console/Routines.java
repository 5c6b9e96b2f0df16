package flyloft.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;

/** What people do in a browser again and again. */
final class Routines {
  private Routines() {}

  static Locator link(Page page, String name) {
    return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name)).first();
  }

  static void signIn(Page page, String user, String password) {
    page.locator("#field-user").fill(user);
    page.locator("#field-password").fill(password);
    page.keyboard().press("Enter");
    assertThat(page.locator(".account")).containsText(user);
  }
}
