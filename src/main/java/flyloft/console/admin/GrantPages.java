package flyloft.console.admin;

import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.SELF_MANAGE;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Permission;
import flyloft.console.editors.Editor;
import flyloft.console.editors.MatchingNodes;
import flyloft.console.editors.RuleEditor;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A team's grants. */
final class GrantPages {
  private GrantPages() {}

  static List<Page> all() {
    return Stream.of(
            Page.form(
                "/teams/{name}/grants/new", ACCESS_WRITE, GrantPages::blank, GrantPages::grant),
            List.of(
                Editor.panel("/teams/{name}/grants/preview", ACCESS_WRITE, GrantPages::preview)),
            Confirmation.page(
                "/teams/{name}/grants/{id}/remove",
                ACCESS_WRITE,
                GrantPages::removal,
                GrantPages::remove))
        .flatMap(List::stream)
        .toList();
  }

  static DomContent card(Visit visit, JsonNode team) {
    boolean writer = visit.may(ACCESS_WRITE);
    return Ui.card(
        "Grants",
        columns(visit, Table.of("Grants", team.path("grants")))
            .actions(
                grant ->
                    Ui.when(
                        writer,
                        () ->
                            Ui.danger(
                                Url.of(
                                    "/teams/{}/grants/{}/remove",
                                    visit.name("name"),
                                    grant.path("id")),
                                "Take back")))
            .orEmpty(
                "It may do nothing yet",
                "Grant it a permission, for all nodes or for those that match a rule."),
        Ui.when(writer, () -> Ui.more(TeamPages.own(visit, "/grants/new"), "Add a grant")));
  }

  static Table columns(Visit visit, Table grants) {
    return grants
        .column("Permission", grant -> code(grant.path("permission").asText()))
        .column("Limit", grant -> limit(visit, grant))
        .styled("long")
        .column("Allows", grant -> text(meaning(grant.path("permission").asText())))
        .minor();
  }

  private static String meaning(String permission) {
    if (permission.equals(Permission.EVERY)) {
      return "Everything, permissions of later releases too.";
    }
    return Permission.listed().stream()
        .filter(each -> each.toString().equals(permission))
        .map(Permission::meaning)
        .findFirst()
        .orElse("");
  }

  private static DomContent limit(Visit visit, JsonNode grant) {
    if (!grant.hasNonNull("rule") && !grant.hasNonNull("object")) {
      return Ui.muted("None");
    }
    String object = grant.path("object").asText();
    Supplier<String> name =
        () ->
            grant.path("permission").asText().startsWith("groups:")
                ? visit
                    .api()
                    .find(Url.of("/groups/{}", object).with("fields", "name"))
                    .map(group -> group.path("name").asText())
                    .orElse(object)
                : object;
    return Ui.row(
        Ui.when(grant.hasNonNull("object"), () -> span(name.get())),
        Ui.when(grant.hasNonNull("rule"), () -> RuleEditor.shown(grant.path("rule"))),
        Ui.when(!grant.path("trusted").asBoolean(), () -> Ui.badge(Tone.WARN, "nodes can lie")));
  }

  private static List<String> named(Predicate<Permission> test) {
    return Permission.listed().stream().filter(test).map(Permission::toString).toList();
  }

  private static View blank(Visit visit) {
    List<String> permissions = new ArrayList<>(named(each -> each != SELF_MANAGE));
    permissions.add(Permission.EVERY);
    Form form = Form.of(visit).add(Field.select("permission", "Permission", permissions));
    form.add(
            Editor.onlyIf(
                "permission",
                named(each -> !each.objectKind().isEmpty()),
                form.part(Field.text("object", "Only on").hint("Empty is all of them."))))
        .add(
            Editor.onlyIf(
                "permission",
                named(Permission::takesRule),
                h2("Only for some nodes"),
                RuleEditor.show(visit, form, MissingNode.getInstance())))
        .cancel(TeamPages.own(visit, ""));
    return Editor.view(
            "Add a grant",
            form.submit("Grant"),
            Editor.following("What it allows", TeamPages.own(visit, "/grants/preview")))
        .under("Teams", TeamPages.LIST)
        .under(visit.name("name"), TeamPages.own(visit, ""));
  }

  private static DomContent preview(Visit visit) {
    String name = visit.text("permission");
    String kind = name.equals(Permission.EVERY) ? "" : Permission.named(name).objectKind();
    String object = visit.text("object");
    Optional<JsonNode> rule = RuleEditor.read(visit);
    return each(
        p(meaning(name)),
        Ui.when(
            !kind.isEmpty(),
            () ->
                p(
                    object.isEmpty()
                        ? "On every " + kind + "."
                        : "Only on the %s %s.".formatted(kind, object))),
        Ui.when(
            rule.isEmpty() && named(Permission::takesRule).contains(name),
            () -> p("For every node.")),
        Ui.when(
            rule.isPresent() && visit.may(NODES_READ),
            () -> matching(visit, Url.of("/nodes").with("rule", rule.orElseThrow()))),
        rule.map(RuleEditor::caution).orElse(each()));
  }

  private static DomContent matching(Visit visit, Url nodes) {
    return MatchingNodes.of(visit, nodes, visit.api().get(nodes.at("/node-counts")));
  }

  private static Reply grant(Visit visit) {
    Url grants = TeamPages.own(visit, "/grants");
    ObjectNode body = visit.body("POST", grants);
    RuleEditor.read(visit).ifPresent(rule -> body.set("rule", rule));
    visit.api().post(grants, body);
    return new Reply.Redirect(
        TeamPages.own(visit, ""), "Granted. It holds from the members' next request.");
  }

  private static Confirmation removal(Visit visit) {
    JsonNode team = visit.api().get(TeamPages.own(visit, ""));
    JsonNode grant =
        team.path("grants")
            .valueStream()
            .filter(each -> each.path("id").asText().equals(visit.name("id")))
            .findFirst()
            .orElseThrow(() -> Problem.notFound("The team has no such grant"));
    String permission = grant.path("permission").asText();
    return new Confirmation(
        "Take %s back from %s?".formatted(permission, visit.name("name")),
        List.of(
            text("It allows this: " + meaning(permission)),
            Ui.row(text("Its limit:"), limit(visit, grant)),
            text(
                "That touches %s, unless another grant gives them the same."
                    .formatted(TeamPages.holders(team)))),
        "Take it back",
        TeamPages.own(visit, ""));
  }

  private static Reply remove(Visit visit) {
    visit.api().delete(Url.of("/teams/{}/grants/{}", visit.name("name"), visit.name("id")));
    return new Reply.Redirect(TeamPages.own(visit, ""), "The grant is taken back.");
  }
}
