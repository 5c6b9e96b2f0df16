package flyloft.console.admin;

import static flyloft.access.Permission.SIGNED_IN;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import java.util.List;

/** The visitor's own grants and password. */
public final class AccountPage {
  private AccountPage() {}

  public static List<Page> all() {
    return Page.form("/account", SIGNED_IN, AccountPage::show, AccountPage::changePassword);
  }

  private static View show(Visit visit) {
    JsonNode me = visit.api().get(Url.of("/me"));
    Form password =
        Form.of(visit)
            .add(
                Field.password("current_password", "Your password until now")
                    .required()
                    .attr("autocomplete", "current-password"),
                Field.password("password", "New password")
                    .required()
                    .hint(
                        "12 characters or more. It ends all your sessions, this one too. If you sign in through a directory or a provider, change it there."));
    return View.of(
            me.path("user").asText(),
            Ui.card(
                "What you may do",
                GrantPages.columns(visit, Table.of("Grants", me.path("grants")))
                    .orEmpty("Nothing yet", "Ask an admin to add you to a team.")),
            Ui.card("Password", password.submit("Change the password")))
        .offering(
            Ui.button(TokenPages.LIST.with("user", me.path("user")), "Your tokens and sessions"));
  }

  private static Reply changePassword(Visit visit) {
    visit.submit("PUT", Url.of("/me/password"));
    return new Reply.Redirect(Url.of("/sign-in"), "");
  }
}
