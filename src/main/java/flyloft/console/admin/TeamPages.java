package flyloft.console.admin;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Permission;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Notation;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Confirmation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Teams and their members. */
public final class TeamPages {
  static final Url LIST = Url.of("/teams");

  private TeamPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/teams", ACCESS_READ, TeamPages::list)
                    .inMenu(Page.Section.ADMINISTER, "Teams"),
                Page.get("/teams/{name}", ACCESS_READ, TeamPages::show),
                Page.post(
                    "/teams/{name}",
                    ACCESS_WRITE,
                    Page.orAgain(TeamPages::addMember, TeamPages::show))),
            Page.form("/teams/-/new", ACCESS_WRITE, TeamPages::blank, TeamPages::add),
            Page.form("/teams/{name}/edit", ACCESS_WRITE, TeamPages::edit, TeamPages::change),
            Confirmation.page(
                "/teams/{name}/remove", ACCESS_WRITE, TeamPages::removal, TeamPages::remove),
            Confirmation.page(
                "/teams/{name}/members/{user}/remove",
                ACCESS_WRITE,
                TeamPages::parting,
                TeamPages::removeMember),
            GrantPages.all())
        .flatMap(List::stream)
        .toList();
  }

  static DomContent link(String name) {
    return Ui.link(Url.of("/teams/{}", name), name);
  }

  static Url own(Visit visit, String tail) {
    return Url.of("/teams/{}" + tail, visit.name("name"));
  }

  private static String permissions(JsonNode team) {
    List<String> names =
        team.path("grants")
            .valueStream()
            .map(grant -> grant.path("permission").asText())
            .distinct()
            .toList();
    return names.contains(Permission.EVERY)
        ? "Everything"
        : names.isEmpty() ? "Nothing" : Names.some(names);
  }

  private static View list(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged("Teams", visit, visit.page(visit.passing(LIST, "search")))
                .column("Team", team -> link(team.path("name").asText()))
                .styled("tight")
                .column("Description", "description")
                .minor()
                .column("Members", team -> text(Ui.count(team.path("members").size())))
                .styled("number")
                .column("Outside groups", "groups")
                .minor()
                .column("May do", team -> text(permissions(team)))
                .orEmpty("No such teams", "Add a team, and then grant it permissions.");
    return View.of("Teams", Filters.of(visit, Field.text("search", "Name")).over(table))
        .about(text("A user may do whatever any of their teams may."))
        .offering(
            Ui.when(
                visit.may(ACCESS_WRITE), () -> Ui.primary(Url.of("/teams/-/new"), "Add a team")));
  }

  private static View show(Visit visit) {
    JsonNode team = visit.api().get(own(visit, ""));
    boolean writer = visit.may(ACCESS_WRITE);
    DomContent members =
        Ui.card(
            "Members",
            Ui.when(
                !team.path("groups").isEmpty(),
                () ->
                    p(
                        "Everyone in "
                            + String.join(", ", Names.in(team.path("groups")))
                            + " is a member too.")),
            Table.of("Members", team.path("members"))
                .column("User", user -> UserPages.link(user.asText()))
                .actions(
                    user ->
                        Ui.when(
                            writer,
                            () ->
                                Ui.danger(
                                    Url.of("/teams/{}/members/{}/remove", visit.name("name"), user),
                                    "Remove")))
                .orEmpty(
                    "No members by name", "Add a user, or edit the team to name an outside group."),
            Ui.when(
                writer,
                () ->
                    Form.of(visit)
                        .add(Field.text("user", "Add a member").required().attr("list", "users"))
                        .add(
                            Suggestions.of(
                                "users", Suggestions.from(visit, Url.of("/users"), "name")))
                        .submit("Add")
                        .withClass("inline")));
    return Editor.styled(View.of(team.path("name").asText(), GrantPages.card(visit, team), members))
        .under("Teams", LIST)
        .about(text(team.path("description").asText()))
        .offering(
            Ui.when(
                writer,
                () ->
                    each(
                        Ui.button(own(visit, "/edit"), "Edit"),
                        Ui.danger(own(visit, "/remove"), "Remove"))));
  }

  private static Reply addMember(Visit visit) {
    visit
        .api()
        .send(
            "PUT",
            Url.of("/teams/{}/members/{}", visit.name("name"), visit.text("user")),
            Map.of(),
            "");
    return new Reply.Redirect(own(visit, ""), visit.text("user") + " is a member now.");
  }

  private static Form described(Form form, JsonNode team) {
    return form.add(
        Field.text("description", "Description").value(team.path("description").asText()),
        Field.area("groups", "Outside groups", 3)
            .value(String.join("\n", Names.in(team.path("groups"))))
            .example("ldap:ops\ngithub:example/platform")
            .hint("One to a line. Their users are members."));
  }

  private static ObjectNode description(Visit visit) {
    return Json.MAPPER
        .createObjectNode()
        .put("description", visit.text("description"))
        .set("groups", Notation.LIST.read(visit.typed("groups"), "groups"));
  }

  private static View blank(Visit visit) {
    Form form =
        described(
            Form.of(visit).add(Field.text("name", "Name").required()), MissingNode.getInstance());
    return View.of("Add a team", form.cancel(LIST).submit("Add the team")).under("Teams", LIST);
  }

  private static Reply add(Visit visit) {
    JsonNode team = visit.api().post(LIST, description(visit).put("name", visit.text("name")));
    return new Reply.Redirect(
        Url.of("/teams/{}", team.path("name")), "The team is added. Now grant it permissions.");
  }

  private static View edit(Visit visit) {
    JsonNode team = visit.api().get(own(visit, ""));
    Form form = described(Form.of(visit).version(team.path("version")), team);
    return View.of("Edit the team", form.cancel(own(visit, "")).submit("Save"))
        .under("Teams", LIST)
        .under(visit.name("name"), own(visit, ""));
  }

  private static Reply change(Visit visit) {
    visit.api().send("PATCH", own(visit, ""), description(visit), visit.text(Visit.VERSION));
    return new Reply.Redirect(own(visit, ""), "Saved.");
  }

  /** Those who hold what the team does, for a sentence. */
  static String holders(JsonNode team) {
    List<String> all = new ArrayList<>(Names.in(team.path("members")));
    all.addAll(Names.in(team.path("groups")));
    return all.isEmpty() ? "nobody" : Names.some(all);
  }

  private static Confirmation removal(Visit visit) {
    JsonNode team = visit.api().get(own(visit, ""));
    return Confirmation.of(
        "Remove the team " + visit.name("name") + "?",
        "Remove the team",
        own(visit, ""),
        "Its grants are taken back at once. It may do: " + permissions(team) + ".",
        "That touches " + holders(team) + ".",
        "The users stay, with what their other teams give them.");
  }

  private static Reply remove(Visit visit) {
    visit.api().delete(own(visit, ""));
    return new Reply.Redirect(LIST, "The team " + visit.name("name") + " is removed.");
  }

  private static Confirmation parting(Visit visit) {
    return Confirmation.of(
        "Remove %s from %s?".formatted(visit.name("user"), visit.name("name")),
        "Remove the member",
        own(visit, ""),
        "They and their tokens lose what only this team gives them. It may do: "
            + permissions(visit.api().get(own(visit, "")))
            + ".");
  }

  private static Reply removeMember(Visit visit) {
    visit.api().delete(Url.of("/teams/{}/members/{}", visit.name("name"), visit.name("user")));
    return new Reply.Redirect(own(visit, ""), visit.name("user") + " is no longer a member.");
  }
}
