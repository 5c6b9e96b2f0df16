package flyloft.console.admin;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.AUDIT_READ;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Users. */
public final class UserPages {
  private static final Url LIST = Url.of("/users");
  private static final List<String> DETAILS = List.of("display_name", "email", "certname");

  private UserPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/users", ACCESS_READ, UserPages::list)
                    .inMenu(Page.Section.ADMINISTER, "Users"),
                Page.get("/users/{name}", ACCESS_READ, UserPages::show)),
            Page.form("/users/-/new", ACCESS_WRITE, UserPages::blank, UserPages::add),
            Page.form("/users/{name}/edit", ACCESS_WRITE, UserPages::edit, UserPages::change),
            Page.form(
                "/users/{name}/password",
                ACCESS_WRITE,
                UserPages::passwordForm,
                UserPages::setPassword),
            Confirmation.page(
                "/users/{name}/remove", ACCESS_WRITE, UserPages::removal, UserPages::remove))
        .flatMap(List::stream)
        .toList();
  }

  static DomContent link(String name) {
    return Ui.link(Url.of("/users/{}", name), name);
  }

  private static Url own(Visit visit, String tail) {
    return Url.of("/users/{}" + tail, visit.name("name"));
  }

  private static DomContent state(JsonNode user) {
    if (user.path("missing").asBoolean()) {
      return Ui.badge(Tone.WARN, "gone from its source");
    }
    return user.path("disabled").asBoolean() ? Ui.badge(Tone.BAD, "disabled") : Ui.badge("active");
  }

  private static DomContent teams(JsonNode user) {
    return user.path("teams").isEmpty()
        ? Ui.muted("None")
        : div(each(Names.in(user.path("teams")), TeamPages::link)).withClass("names");
  }

  private static View list(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged("Users", visit, visit.page(visit.passing(LIST, "search", "team")))
                .column("User", user -> link(user.path("name").asText()))
                .column("Name", "display_name")
                .minor()
                .column("Teams", UserPages::teams)
                .column("State", UserPages::state)
                .column("Source", "source")
                .minor()
                .ago("Signed in", "signed_in_at")
                .minor()
                .orEmpty(
                    "No such users",
                    "Add a user. Those of LDAP, OIDC or GitHub show here once they have signed in.");
    Field team =
        Field.select("team", "Team", Suggestions.from(visit, TeamPages.LIST, "name").toList())
            .orNone("Any");
    return Editor.styled(
            View.of("Users", Filters.of(visit, Field.text("search", "Name"), team).over(table)))
        .offering(
            Ui.when(
                visit.may(ACCESS_WRITE), () -> Ui.primary(Url.of("/users/-/new"), "Add a user")));
  }

  private static View show(Visit visit) {
    JsonNode user = visit.api().get(own(visit, ""));
    String name = user.path("name").asText();
    boolean local = user.path("source").asText().equals("local");
    Properties facts =
        new Properties()
            .add("Teams", teams(user))
            .add("Outside groups", user.path("groups"))
            .add("Email", user.path("email"))
            .add("Source", user.path("source"))
            .add("Password", user.path("has_password").asBoolean() ? "Set" : "None")
            .add("Certificate", user.path("certname"))
            .add("Last signed in", Times.ago(user.path("signed_in_at")))
            .add("Added", Times.exact(user.path("created_at")));
    Url tokens = TokenPages.LIST.with("user", name);
    return Editor.styled(
            View.of(
                name,
                Ui.card(
                    "Account",
                    facts.done(),
                    Ui.when(
                        visit.may(AUDIT_READ),
                        () -> Ui.more(AuditPage.LIST.with("actor", name), "What they did"))),
                Ui.card(
                    "Tokens and sessions",
                    TokenPages.table(visit, Table.of("Tokens", visit.api().first(20, tokens))),
                    Ui.more(tokens, "All of them"))))
        .under("Users", LIST)
        .about(state(user), span(user.path("display_name").asText("")))
        .offering(
            Ui.when(
                visit.may(ACCESS_WRITE),
                () ->
                    each(
                        Ui.button(own(visit, "/edit"), "Edit"),
                        Ui.when(local, () -> Ui.button(own(visit, "/password"), "Set a password")),
                        Ui.danger(own(visit, "/remove"), "Remove"))));
  }

  private static void addDetails(Form form, JsonNode user) {
    form.add(
        Field.text("display_name", "Full name").value(user.path("display_name").asText("")),
        Field.text("email", "Email").value(user.path("email").asText("")),
        Field.text("certname", "Client certificate")
            .value(user.path("certname").asText(""))
            .hint(
                "A certificate of this name acts as the user, so keep the name out of autosign's reach."));
  }

  private static View blank(Visit visit) {
    Form form =
        Form.of(visit)
            .add(
                Field.text("name", "User").required(),
                Field.password("password", "Password")
                    .hint("12 characters or more. A program needs none: give it a token."),
                Field.checks(
                    "teams", "Teams", Suggestions.from(visit, TeamPages.LIST, "name").toList()));
    addDetails(form, MissingNode.getInstance());
    return View.of("Add a user", form.cancel(LIST).submit("Add the user")).under("Users", LIST);
  }

  private static Reply add(Visit visit) {
    return new Reply.Redirect(
        Url.of("/users/{}", visit.submit("POST", LIST).path("name")), "The user is added.");
  }

  private static View edit(Visit visit) {
    JsonNode user = visit.api().get(own(visit, ""));
    Form form = Form.of(visit).version(user.path("version"));
    addDetails(form, user);
    form.add(
        Field.check("disabled", "Disabled")
            .value(user.path("disabled").asText())
            .hint("They are refused in every way, and keep their tokens for when they return."));
    return subpage(visit, "Edit the user", form, "Save");
  }

  private static View subpage(Visit visit, String title, Form form, String verb) {
    return View.of(title, form.cancel(own(visit, "")).submit(verb))
        .under("Users", LIST)
        .under(visit.name("name"), own(visit, ""));
  }

  private static Reply change(Visit visit) {
    ObjectNode body =
        Json.MAPPER.createObjectNode().put("disabled", visit.text("disabled").equals("true"));
    DETAILS.forEach(field -> body.put(field, visit.text(field)));
    visit.api().send("PATCH", own(visit, ""), body, visit.text(Visit.VERSION));
    return new Reply.Redirect(own(visit, ""), "Saved.");
  }

  private static View passwordForm(Visit visit) {
    Field password =
        Field.password("password", "New password")
            .required()
            .hint("12 characters or more. Setting it ends all of the user's sessions.");
    return subpage(visit, "Set a password", Form.of(visit).add(password), "Set the password");
  }

  private static Reply setPassword(Visit visit) {
    visit.submit("PUT", own(visit, "/password"));
    return new Reply.Redirect(own(visit, ""), "The password is set.");
  }

  private static Confirmation removal(Visit visit) {
    JsonNode user = visit.api().get(own(visit, ""));
    int tokens = visit.api().all(TokenPages.LIST.with("user", user.path("name"))).size();
    return Confirmation.of(
        "Remove " + user.path("name").asText() + "?",
        "Remove the user",
        own(visit, ""),
        "Their tokens and sessions end at once: %s in all.".formatted(Ui.count(tokens)),
        "They leave %s, and their job schedules are removed."
            .formatted(Ui.count(user.path("teams").size(), "team")),
        user.path("source").asText().equals("local")
            ? "The audit trail keeps what they did."
            : "They can sign in again through their source. To shut them out, disable them instead.");
  }

  private static Reply remove(Visit visit) {
    visit.api().delete(own(visit, ""));
    return new Reply.Redirect(LIST, "The user " + visit.name("name") + " is removed.");
  }
}
