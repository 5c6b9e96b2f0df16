package flyloft.console.hiera;

import static flyloft.access.Permission.HIERA_MANAGE;
import static flyloft.access.Permission.HIERA_READ;
import static j2html.TagCreator.code;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Suggestions;
import flyloft.console.impact.ImpactPanel;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.hiera.Templates;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The hierarchy. */
final class LevelPages {
  private static final Url LIST = Url.of("/hiera/levels");
  private static final Url ONE = Url.of("/hiera/level");

  private LevelPages() {}

  static List<Page> all() {
    return Stream.of(
            List.of(Page.get("/hiera/levels", HIERA_READ, LevelPages::list)),
            Page.form("/hiera/level", HIERA_MANAGE, LevelPages::edit, LevelPages::save),
            Page.form("/hiera/level/remove", HIERA_MANAGE, LevelPages::removal, LevelPages::remove),
            List.of(
                ImpactPanel.page(
                    "/hiera/level/impact",
                    visit ->
                        Map.of(
                            "hiera", Map.of("levels", List.of(level(visit).without("message")))))))
        .flatMap(List::stream)
        .toList();
  }

  /** Values in the order in which a lookup asks their levels. */
  static List<JsonNode> asAsked(Visit visit, List<JsonNode> values) {
    List<Templates> levels =
        Names.in(visit.api().all(LIST), "template").stream()
            .map(template -> new Templates(List.of(template)))
            .toList();
    return values.stream()
        .sorted(
            Comparator.comparing(
                value ->
                    levels.stream()
                        .takeWhile(level -> !level.canGive(value.path("level").asText()))
                        .count()))
        .toList();
  }

  /** The list {@code levels}: each up to its first variable, and those that have values. */
  static DomContent suggestions(Visit visit) {
    return Suggestions.of(
        "levels",
        Stream.concat(
            Suggestions.from(visit, LIST, "template")
                .map(template -> template.replaceFirst("%\\{.*", "")),
            Suggestions.from(visit, Url.of("/hiera/values"), "level").sorted()));
  }

  private static View list(Visit visit) {
    boolean manager = visit.caller().has(HIERA_MANAGE);
    return HieraPages.tabbed(
            visit,
            Table.paged("Levels", visit, visit.page(LIST))
                .number("Priority", "priority")
                .styled("tight")
                .column("Level", level -> code(level.path("template").asText()))
                .styled("long")
                .column("Description", "description")
                .minor()
                .actions(
                    level ->
                        Ui.when(
                            manager,
                            () -> Ui.button(ONE.with("template", level.path("template")), "Edit")))
                .orEmpty("No levels", "Add one, such as common. Every value belongs to a level."),
            p("A lookup asks the highest first. In hiera.yaml, one entry with lookup_key: flyloft_lookup stands for them all.")
                .withClass("hint"))
        .offering(Ui.when(manager, () -> Ui.primary(ONE, "Add a level")));
  }

  private static View edit(Visit visit) {
    String template = visit.request().params().text("template").orElse("");
    JsonNode level =
        visit.api().all(LIST).stream()
            .filter(each -> each.path("template").asText().equals(template))
            .findFirst()
            .orElse(MissingNode.getInstance());
    boolean isNew = level.isMissingNode();
    Form form = Form.of(visit);
    if (isNew) {
      form.add(
          Field.text("template", "Level")
              .required()
              .value(template)
              .example("role/%{trusted.extensions.pp_role}")
              .hint("A path as in hiera.yaml, without its extension."));
    } else {
      form.hidden("template", template);
    }
    form.add(
        Field.text("priority", "Priority")
            .attr("type", "number")
            .value(level.path("priority").asText())
            .hint(
                "The highest is asked first." + (isNew ? " Empty puts it above all others." : "")),
        Field.text("description", "Description").value(level.path("description").asText()),
        HieraPages.message());
    return Editor.view(
            isNew ? "Add a level" : template,
            form.cancel(LIST).submit("Save"),
            ImpactPanel.offer(visit, Url.of("/hiera/level/impact")))
        .under("Hiera", HieraPages.KEYS)
        .under("Levels", LIST)
        .offering(
            Ui.when(
                !isNew,
                () ->
                    Ui.danger(Url.of("/hiera/level/remove").with("template", template), "Remove")));
  }

  private static ObjectNode level(Visit visit) {
    return visit.body("PUT", ONE).put("description", visit.text("description"));
  }

  private static Reply save(Visit visit) {
    return HieraPages.saved(visit.api().send("PUT", ONE, level(visit), ""), LIST);
  }

  private static Url whole(Visit visit) {
    return ONE.with("template", visit.text("template")).with("with_values", true);
  }

  private static View removal(Visit visit) {
    return HistoryPages.proposed(
            visit,
            "Remove the level " + visit.text("template") + "?",
            "Remove the level",
            LIST,
            () -> visit.api().delete(whole(visit).with("preview", true)))
        .under("Levels", LIST);
  }

  private static Reply remove(Visit visit) {
    return HieraPages.saved(
        visit
            .api()
            .send(
                "DELETE",
                visit.passing(whole(visit), "message"),
                Map.of(),
                visit.text(Visit.VERSION)),
        LIST);
  }
}
