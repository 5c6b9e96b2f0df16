package flyloft.console.admin;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.SIGNED_IN;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Permission;
import flyloft.console.editors.Copyable;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** API tokens and sessions: one's own, or with access:read everyone's. */
public final class TokenPages {
  static final Url LIST = Url.of("/tokens");

  private TokenPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/tokens", SIGNED_IN, TokenPages::list)
                    .inMenu(Page.Section.ADMINISTER, "API tokens")),
            Page.form("/tokens/new", SIGNED_IN, TokenPages::blank, TokenPages::make),
            Confirmation.page(
                "/tokens/{id}/revoke", SIGNED_IN, TokenPages::revocation, TokenPages::revoke))
        .flatMap(List::stream)
        .toList();
  }

  private static View list(Visit visit) {
    Supplier<DomContent> tokens =
        () -> table(visit, Table.paged("Tokens", visit, visit.page(visit.passing(LIST, "user"))));
    Supplier<Field> user =
        () ->
            Field.select("user", "User", Suggestions.from(visit, Url.of("/users"), "name").toList())
                .orNone("Anyone");
    return View.of(
            "API tokens",
            visit.may(ACCESS_READ) ? Filters.of(visit, user.get()).over(tokens) : tokens.get())
        .about(text("A token acts as its user, and always expires."))
        .offering(Ui.primary(Url.of("/tokens/new"), "Make a token"));
  }

  private static String label(JsonNode token) {
    String label = token.path("label").asText();
    return token.path("session").asBoolean()
        ? "Session"
        : label.isEmpty() ? "Token " + token.path("id") : label;
  }

  static DomContent table(Visit visit, Table table) {
    return table
        .column(
            "Token",
            token ->
                Ui.row(
                    span(label(token)),
                    Ui.when(isInUse(visit, token), () -> Ui.badge(Tone.INFO, "this one"))))
        .styled("long")
        .column("User", "user")
        .column(
            "May do",
            token ->
                token.hasNonNull("permissions")
                    ? Ui.text(token.path("permissions"))
                    : Ui.muted("All that its user may"))
        .minor()
        .ago("Last used", "used_at")
        .minor()
        .ago("Expires", "expires_at")
        .minor()
        .actions(
            token ->
                Ui.when(
                    visit.may(ACCESS_WRITE)
                        || token.path("user").asText().equals(visit.caller().user()),
                    () ->
                        Ui.danger(
                            Url.of("/tokens/{}/revoke", token.path("id"))
                                .with("user", token.path("user")),
                            "Revoke")))
        .orEmpty(
            "No tokens",
            "Make one for each script or program, with only the permissions that it needs.");
  }

  private static boolean isInUse(Visit visit, JsonNode token) {
    return Optional.ofNullable(visit.caller().token())
        .filter(own -> own.id() == token.path("id").asLong())
        .isPresent();
  }

  private static View blank(Visit visit) {
    boolean admin = visit.may(ACCESS_WRITE);
    List<String> permissions =
        Permission.listed().stream()
            .filter(each -> admin || visit.may(each))
            .map(Permission::toString)
            .toList();
    Form form =
        Form.of(visit)
            .add(Field.text("label", "What it is for").required().example("Nightly report"));
    if (admin) {
      form.add(
              Field.text("user", "It acts as")
                  .value(requireNonNull(visit.caller().user()))
                  .attr("list", "users"))
          .add(Suggestions.of("users", Suggestions.from(visit, Url.of("/users"), "name")));
    }
    form.add(
        Field.text("lifetime", "Good for")
            .example("90d")
            .hint("Such as 12h or 30d. Empty is the site's usual span."),
        Field.checks("permissions", "Only these permissions", permissions)
            .hint("With none chosen, it may do all that its user may."));
    return View.of("Make an API token", form.cancel(LIST).submit("Make the token"))
        .under("API tokens", LIST);
  }

  private static Reply make(Visit visit) {
    return Copyable.secret(
            "The new API token",
            visit.submit("POST", LIST).path("secret").asText(),
            LIST,
            Copyable.block(ReferencePages.curl("GET", "/me", "")),
            p(
                text("Every route is in "),
                Ui.link(ReferencePages.INDEX, "the API reference"),
                text(".")))
        .under("API tokens", LIST);
  }

  private static Confirmation revocation(Visit visit) {
    JsonNode token =
        visit.api().all(LIST.with("user", visit.text("user"))).stream()
            .filter(each -> each.path("id").asText().equals(visit.name("id")))
            .findFirst()
            .orElseThrow(() -> Problem.notFound("There is no such token"));
    return new Confirmation(
        "Revoke %s's %s?"
            .formatted(
                token.path("user").asText(),
                token.path("session").asBoolean() ? "session" : "token"),
        List.of(
            text(
                isInUse(visit, token)
                    ? "You are signed out."
                    : "Whatever uses “%s” is refused from its next request."
                        .formatted(label(token))),
            token.hasNonNull("used_at")
                ? each(text("It was last used "), Times.ago(token.path("used_at")), text("."))
                : text("It has never been used.")),
        "Revoke",
        LIST);
  }

  private static Reply revoke(Visit visit) {
    visit.api().delete(Url.of("/tokens/{}", visit.name("id")));
    return new Reply.Redirect(LIST, "It is revoked.");
  }
}
