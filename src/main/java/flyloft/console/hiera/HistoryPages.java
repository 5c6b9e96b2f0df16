package flyloft.console.hiera;

import static flyloft.access.Permission.HIERA_READ;
import static flyloft.access.Permission.HIERA_WRITE;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Notation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Who changed what, and the ways back. */
final class HistoryPages {
  private static final Url LIST = Url.of("/hiera/history");
  private static final int COMPARED = 10;
  private static final int MOST_EFFECTS = 100;

  private HistoryPages() {}

  static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/hiera/history", HIERA_READ, HistoryPages::list),
                Page.get("/hiera/history/{version}", HIERA_READ, HistoryPages::change)),
            goingBack("rollback", "Roll back"),
            goingBack("revert", "Undo"))
        .flatMap(List::stream)
        .toList();
  }

  private static View list(Visit visit) {
    String key = visit.text("key");
    Supplier<DomContent> table =
        () ->
            key.isEmpty() && !visit.caller().has(HIERA_READ)
                ? Ui.empty(
                    "Name a key",
                    "Your grants cover some keys, so you can read one key's history at a time.")
                : columns(
                        Table.paged(
                            "History", visit, visit.page(visit.passing(LIST, "key", "level"))),
                        key)
                    .orEmpty(
                        "No such changes",
                        "Give a key's or a level's whole name. Every change is kept for good.");
    return HieraPages.tabbed(
        visit,
        Filters.of(visit, Field.text("key", "Key"), Field.text("level", "Level")).over(table));
  }

  /** {@code key} is empty unless all rows are of one key. */
  static Table columns(Table table, String key) {
    return table
        .column(
            "Version",
            row ->
                Ui.link(
                    Url.of("/hiera/history/{}", row.path("version")).with("key", key),
                    "Version " + row.path("version")))
        .styled("tight")
        .column("What", row -> subject(row, key.isEmpty()))
        .styled("long")
        .column("Became", HistoryPages::outcome)
        .styled("long")
        .column("Why", "message")
        .minor()
        .column("By", "author")
        .minor()
        .ago("When", "at")
        .minor();
  }

  private static DomContent subject(JsonNode row, boolean withKey) {
    String level = row.path("level").asText();
    return switch (row.path("kind").asText()) {
      case "level" -> text("The level " + level);
      case "key" -> withKey ? HieraPages.link(row) : text("The declaration");
      default ->
          withKey
              ? span(HieraPages.link(row), text(" at " + level)).withClass("sentence")
              : text(level);
    };
  }

  private static DomContent outcome(JsonNode row) {
    return switch (row.path("deed").asText()) {
      case "removed" -> Ui.badge("removed");
      case "sensitive" -> Ui.muted("Hidden");
      default ->
          row.path("kind").asText().equals("value")
              ? Notation.shown(row.path("value"))
              : Ui.muted("Declared");
    };
  }

  private static View change(Visit visit) {
    String version = visit.name("version");
    String key = visit.text("key");
    JsonNode page =
        visit
            .api()
            .get(
                visit
                    .passing(LIST, "key", "cursor")
                    .with("version", version)
                    .with("limit", COMPARED));
    JsonNode first = page.at("/items/0");
    if (first.isMissingNode()) {
      throw Problem.notFound("There is no such change");
    }
    boolean writer =
        key.isEmpty() ? visit.caller().has(HIERA_WRITE) : HieraPages.may(visit, HIERA_WRITE, key);
    Url back = Url.of("/hiera/history/{}/rollback", version).with("key", key);
    View view =
        View.of(
                "Version " + version,
                each(page.path("items").valueStream().map(row -> compared(visit, row))),
                Table.pager("Changes", visit, page))
            .under("Hiera", HieraPages.KEYS)
            .about(
                span(
                    text("By " + first.path("author").asText() + ", "),
                    Times.exact(first.path("at"))),
                span(first.path("message").asText()))
            .offering(
                Ui.when(
                    writer,
                    () ->
                        each(
                            Ui.button(
                                back.at("/hiera/history/{}/revert", version), "Undo this change"),
                            Ui.button(
                                back,
                                key.isEmpty()
                                    ? "Roll all back to here"
                                    : "Roll the key back to here"))));
    return Editor.styled(
        key.isEmpty() ? view.under("History", LIST) : view.under(key, HieraPages.ofKey(key)));
  }

  private static DomContent compared(Visit visit, JsonNode row) {
    JsonNode before = previous(visit, row);
    boolean hidden =
        Stream.of(before, row).anyMatch(side -> side.path("deed").asText().equals("sensitive"));
    return section(
            h2(subject(row, true)),
            hidden
                ? Ui.row(outcome(row), Ui.muted("The key is sensitive."))
                : Notation.difference(value(before), value(row)))
        .withClass("card");
  }

  private static JsonNode value(JsonNode row) {
    return row.path("deed").asText().equals("set") ? row.path("value") : MissingNode.getInstance();
  }

  /** Missing if this was the first. */
  private static JsonNode previous(Visit visit, JsonNode row) {
    // Here an empty key or level is a filter too.
    Url same =
        new Url(
            LIST.path(),
            Stream.of("key", "level")
                .map(part -> Map.entry(part, row.path(part).asText()))
                .toList());
    return visit
        .api()
        .get(same.with("before", row.path("version")).with("limit", 1))
        .at("/items/0");
  }

  /** {@code way} is the endpoint's name. */
  private static List<Page> goingBack(String way, String verb) {
    BiFunction<Visit, Boolean, JsonNode> send =
        (visit, preview) -> {
          Url endpoint = Url.of("/hiera/" + way);
          ObjectNode body =
              visit.body("POST", endpoint).put("preview", preview).put("version", number(visit));
          if (way.equals("rollback") && !visit.text("key").isEmpty()) {
            body.put("key", visit.text("key"));
          }
          return visit.api().send("POST", endpoint, body, preview ? "" : visit.text(Visit.VERSION));
        };
    return Page.form(
        "/hiera/history/{version}/" + way,
        HIERA_WRITE,
        visit -> {
          String key = visit.text("key");
          String question =
              way.equals("revert")
                  ? "Undo version %d?".formatted(number(visit))
                  : "Roll %s back to version %d?"
                      .formatted(key.isEmpty() ? "all of Hiera" : key, number(visit));
          return proposed(
              visit,
              question,
              verb,
              Url.of("/hiera/history/{}", number(visit)).with("key", key),
              () -> send.apply(visit, true));
        },
        visit ->
            HieraPages.saved(
                send.apply(visit, false),
                visit.text("key").isEmpty() ? LIST : HieraPages.ofKey(visit.text("key"))));
  }

  private static long number(Visit visit) {
    if (!visit.name("version").matches("\\d{1,18}")) {
      throw Problem.notFound("There is no such version");
    }
    return Long.parseLong(visit.name("version"));
  }

  /** Asks before a write, and lists what the write's {@code preview} says that it would do. */
  static View proposed(
      Visit visit, String question, String verb, Url back, Supplier<JsonNode> preview) {
    DomContent answer =
        Editor.orRefusal(
            () -> {
              JsonNode trial = preview.get();
              List<String> effects = Names.in(trial.path("changes"));
              if (effects.isEmpty()) {
                return Ui.empty(
                    "Nothing would change",
                    "It is all as it would be already.",
                    Ui.button(back, "Go back"));
              }
              return Form.of(visit)
                  .hidden(Visit.VERSION, trial.path("version").asText())
                  .add(p("This is saved as a new version, which can itself be undone. It will:"))
                  .add(
                      ul(
                              each(effects.stream().limit(MOST_EFFECTS).map(effect -> li(effect))),
                              Ui.when(
                                  effects.size() > MOST_EFFECTS,
                                  () ->
                                      li(
                                          "and "
                                              + Ui.count(effects.size() - MOST_EFFECTS)
                                              + " more")))
                          .withClass("effects"))
                  .add(HieraPages.message())
                  .cancel(back)
                  .destroy(verb);
            });
    return View.of(question, answer).under("Hiera", HieraPages.KEYS);
  }
}
