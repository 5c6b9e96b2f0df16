package flyloft.console.hiera;

import static flyloft.access.Permission.HIERA_MANAGE;
import static flyloft.access.Permission.HIERA_WRITE;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Notation;
import flyloft.console.editors.Suggestions;
import flyloft.console.impact.ImpactPanel;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Setting a value, which is checked as one types, and removing one. */
final class ValueForms {
  static final Url EDITOR = Url.of("/hiera/value");

  private ValueForms() {}

  static List<Page> all() {
    return Stream.of(
            Page.form("/hiera/value", HIERA_WRITE, ValueForms::show, ValueForms::save),
            Page.form("/hiera/value/remove", HIERA_WRITE, ValueForms::removal, ValueForms::remove),
            List.of(
                Editor.panel("/hiera/value/check", HIERA_WRITE, ValueForms::check),
                ImpactPanel.page("/hiera/value/impact", ValueForms::proposal),
                ImpactPanel.page(
                    "/hiera/value/remove/impact",
                    visit -> Map.of("hiera", Map.of("unset", List.of(place(visit)))))))
        .flatMap(List::stream)
        .toList();
  }

  private static ObjectNode place(Visit visit) {
    return Json.MAPPER
        .createObjectNode()
        .put("level", visit.text("level"))
        .put("key", visit.text("key"));
  }

  private static Url stored(String key, String level) {
    return EDITOR.with("key", key).with("level", level);
  }

  private static JsonNode find(Visit visit, String key, String level) {
    return key.isEmpty() || level.isEmpty()
        ? MissingNode.getInstance()
        : visit.api().find(stored(key, level)).orElse(MissingNode.getInstance());
  }

  private static JsonNode declared(Visit visit, String key) {
    return key.isEmpty()
        ? MissingNode.getInstance()
        : visit.api().find(HieraPages.ofKey(key)).orElse(MissingNode.getInstance());
  }

  // What the address names is fixed. The rest is typed.
  private static View show(Visit visit) {
    String key = visit.request().params().text("key").orElse("");
    String level = visit.request().params().text("level").orElse("");
    JsonNode saved = find(visit, key, level);
    JsonNode declared = declared(visit, visit.text("key"));
    Form form = Form.of(visit).version(declared.path("version"));
    if (saved.isMissingNode()) {
      form.add(
              Editor.abreast(
                  form,
                  Field.text("key", "Key")
                      .required()
                      .value(key)
                      .example("ntp::servers")
                      .attr("list", "keys"),
                  Field.text("level", "Level")
                      .required()
                      .value(level)
                      .example("role/web")
                      .attr("list", "levels")))
          .add(Suggestions.of("keys", Suggestions.from(visit, Url.of("/hiera/keys"), "key")))
          .add(LevelPages.suggestions(visit));
    } else {
      form.hidden("key", key).hidden("level", level);
    }
    addValue(visit, form, declared, saved);
    form.add(HieraPages.message())
        .cancel(declared.isMissingNode() ? HieraPages.KEYS : HieraPages.ofKey(visit.text("key")));
    View view =
        Editor.view(
                saved.isMissingNode() ? "Set a value" : "Value at " + level,
                form.submit("Save"),
                Editor.following("Check", Url.of("/hiera/value/check")),
                ImpactPanel.offer(visit, Url.of("/hiera/value/impact")))
            .under("Hiera", HieraPages.KEYS);
    return saved.isMissingNode()
        ? view
        : view.under(key, HieraPages.ofKey(key))
            .offering(Ui.danger(stored(key, level).at("/hiera/value/remove"), "Remove this value"));
  }

  private static void addValue(Visit visit, Form form, JsonNode declared, JsonNode saved) {
    boolean sensitive = declared.path("sensitive").asBoolean();
    JsonNode value = sensitive ? MissingNode.getInstance() : saved.path("value");
    String key = declared.path("key").asText();
    Notation notation =
        sensitive
            ? Notation.TEXT
            : Notation.of(
                value, key.isEmpty() ? "" : KeyForms.model(visit, key).path("definition").asText());
    Field text = Field.area("value", "Value", 6).value(notation.write(value));
    if (!saved.isMissingNode()) {
      text.attr("autofocus", "");
    }
    boolean hidden = sensitive || makesSensitive(visit);
    form.add(
        Field.select("notation", "Written as", Notation.options()).value(notation.name()),
        hidden ? text.unechoed().hint("It is encrypted, and never shown again.") : text);
    if (!sensitive && visit.may(HIERA_MANAGE)) {
      form.add(
          Field.check("sensitive", "Make the key sensitive")
              .hint(
                  "All its values, past ones too, are then encrypted and hidden, and lookups give them as Sensitive."));
    }
  }

  private static boolean makesSensitive(Visit visit) {
    return visit.text("sensitive").equals("true");
  }

  private static JsonNode value(Visit visit) {
    // A hidden value leaves its field empty, and a save must not put that in its place.
    if (visit.typed("value").isBlank()) {
      throw Problem.invalid(
          "Give a 'value'. In YAML, \"\" is empty text, [] an empty list and ~ null");
    }
    return Notation.named(visit.text("notation")).read(visit.typed("value"), "The 'value'");
  }

  private static ObjectNode changes(Visit visit) {
    ObjectNode changes = Json.MAPPER.createObjectNode();
    changes.putArray("set").add(place(visit).<ObjectNode>set("value", value(visit)));
    if (makesSensitive(visit)) {
      changes.putArray("keys").addObject().put("key", visit.text("key")).put("sensitive", true);
    }
    return changes;
  }

  private static Object proposal(Visit visit) {
    return Map.of("hiera", changes(visit));
  }

  private static JsonNode send(Visit visit, boolean preview) {
    Object body =
        Map.of("changes", changes(visit), "message", visit.text("message"), "preview", preview);
    return visit.api().send("POST", Url.of("/hiera/changes"), body, visit.text(Visit.VERSION));
  }

  private static DomContent check(Visit visit) {
    String key = visit.text("key");
    if (key.isEmpty()) {
      return p("Name a key, a level and a value to check them.").withClass("muted");
    }
    return each(
        visit.text("level").isEmpty() || visit.typed("value").isBlank()
            ? p("Give a level and a value to check them.").withClass("muted")
            : Editor.orRefusal(() -> verdict(visit, key)),
        KeyForms.shownModel(visit, key)
            .<DomContent>map(model -> div(h3("The key's model"), model).withClass("finding"))
            .orElse(each()));
  }

  private static DomContent verdict(Visit visit, String key) {
    if (send(visit, true).path("changes").isEmpty()) {
      return Ui.alert(Tone.PLAIN, "This is the value that is saved.");
    }
    JsonNode saved = find(visit, key, visit.text("level"));
    boolean hidden = makesSensitive(visit) || declared(visit, key).path("sensitive").asBoolean();
    return each(
        Ui.alert(
            Tone.GOOD,
            saved.isMissingNode()
                ? "It is valid, and new at this level."
                : "It is valid, and replaces the saved value."),
        Ui.when(!hidden, () -> Notation.difference(saved.path("value"), value(visit))));
  }

  private static Reply save(Visit visit) {
    return HieraPages.saved(send(visit, false), HieraPages.ofKey(visit.text("key")));
  }

  private static View removal(Visit visit) {
    String key = visit.text("key");
    String level = visit.text("level");
    JsonNode saved = visit.api().get(stored(key, level));
    Form form =
        Form.of(visit)
            .version(saved.path("version"))
            .hidden("key", key)
            .hidden("level", level)
            .add(
                p(
                    "Nodes that get %s from this level will get it from a lower one, or not at all. The history keeps the value."
                        .formatted(key)))
            .add(
                Ui.when(
                    !saved.path("sensitive").asBoolean(),
                    () -> Notation.difference(saved.path("value"), MissingNode.getInstance())))
            .add(HieraPages.message())
            .cancel(HieraPages.ofKey(key));
    return Editor.view(
            "Remove the value at " + level + "?",
            form.destroy("Remove the value"),
            ImpactPanel.offer(visit, Url.of("/hiera/value/remove/impact")))
        .under("Hiera", HieraPages.KEYS)
        .under(key, HieraPages.ofKey(key));
  }

  private static Reply remove(Visit visit) {
    Url value = visit.passing(EDITOR, "key", "level", "message");
    return HieraPages.saved(
        visit.api().send("DELETE", value, Map.of(), visit.text(Visit.VERSION)),
        HieraPages.ofKey(visit.text("key")));
  }
}
