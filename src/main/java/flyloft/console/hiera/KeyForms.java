package flyloft.console.hiera;

import static flyloft.access.Permission.HIERA_MANAGE;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Notation;
import flyloft.console.editors.Suggestions;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.ApiCalls;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What is declared about a key, its model, and its removal. */
final class KeyForms {
  private static final List<String> MERGES = List.of("first", "unique", "hash", "deep");

  private KeyForms() {}

  static List<Page> all() {
    return Stream.of(
            Page.form("/hiera/declaration", HIERA_MANAGE, KeyForms::declaration, KeyForms::declare),
            Page.form(
                "/hiera/keys/{key}/model",
                HIERA_MANAGE,
                KeyForms::modelForm,
                visit -> HieraPages.saved(sendModel(visit, false), own(visit))),
            List.of(
                Editor.panel("/hiera/keys/{key}/model/check", HIERA_MANAGE, KeyForms::checkModel)),
            Page.form(
                "/hiera/keys/{key}/remove", HIERA_MANAGE, KeyForms::removal, KeyForms::remove))
        .flatMap(List::stream)
        .toList();
  }

  private static Url own(Visit visit) {
    return HieraPages.ofKey(visit.name("key"));
  }

  private static View declaration(Visit visit) {
    String name = visit.request().params().text("key").orElse("");
    JsonNode key =
        name.isEmpty()
            ? MissingNode.getInstance()
            : visit.api().find(HieraPages.ofKey(name)).orElse(MissingNode.getInstance());
    JsonNode merge = key.at("/options/merge");
    JsonNode convertTo = key.at("/options/convert_to");
    Form form = Form.of(visit).version(key.path("version"));
    if (name.isEmpty()) {
      form.add(Field.text("key", "Key").required().example("ntp::servers"));
    }
    form.add(
            Field.text("description", "Description").value(key.path("description").asText()),
            Field.text("merge", "Merge")
                .value(Ui.plain(merge))
                .attr("list", "merges")
                .hint(
                    "first, unique, hash or deep, or as in lookup_options: {\"strategy\": \"deep\", \"knockout_prefix\": \"--\"}"),
            Field.text("convert_to", "Convert to")
                .value(Ui.plain(convertTo))
                .hint("A Puppet type, as in lookup_options."),
            Field.text("deprecated", "Deprecation")
                .value(key.path("deprecated").asText(""))
                .hint("If there is text here, each lookup logs it as a warning."),
            Field.check("sensitive", "Sensitive")
                .value(key.path("sensitive").asText())
                .hint(
                    "Its values, past ones too, are encrypted and never shown. It stays so until they are all replaced."),
            HieraPages.message())
        .add(Suggestions.of("merges", MERGES.stream()))
        .cancel(name.isEmpty() ? HieraPages.KEYS : HieraPages.ofKey(name));
    View view =
        View.of(name.isEmpty() ? "Declare a key" : "Edit the key", form.submit("Save"))
            .under("Hiera", HieraPages.KEYS);
    return name.isEmpty() ? view : view.under(name, HieraPages.ofKey(name));
  }

  private static Reply declare(Visit visit) {
    Url key = HieraPages.ofKey(visit.text("key"));
    String version = visit.text(Visit.VERSION);
    if (version.isEmpty() && visit.api().find(key).isPresent()) {
      throw new Problem(409, "This 'key' is there already. Edit it from its own page");
    }
    ObjectNode body =
        visit.body("PATCH", key).put("sensitive", visit.text("sensitive").equals("true"));
    Stream.of("description", "merge", "convert_to", "deprecated")
        .forEach(field -> body.putIfAbsent(field, body.textNode("")));
    return HieraPages.saved(
        visit.api().send("PATCH", key, body, version.isEmpty() ? ApiCalls.ANY_VERSION : version),
        key);
  }

  /** Missing if the key has none. */
  static JsonNode model(Visit visit, String key) {
    return visit.api().find(Url.of("/hiera/keys/{}/model", key)).orElse(MissingNode.getInstance());
  }

  static Optional<DomContent> shownModel(Visit visit, String key) {
    return Optional.of(model(visit, key))
        .filter(model -> !model.isMissingNode())
        .map(
            model ->
                each(
                    Ui.block(definition(model).stripTrailing()),
                    p(origin(model)).withClass("hint")));
  }

  private static String definition(JsonNode model) {
    JsonNode definition = model.path("definition");
    return definition.isTextual() ? definition.asText() : Notation.YAML.write(definition);
  }

  private static String origin(JsonNode model) {
    String origin = model.path("origin").asText();
    return switch (model.path("kind").asText()) {
      case "schema" -> "A JSON Schema.";
      case "plugin" -> "A plugin.";
      default ->
          origin.isEmpty() ? "A Puppet type." : "The class parameter's type, from " + origin + ".";
    };
  }

  private static View modelForm(Visit visit) {
    JsonNode model = model(visit, visit.name("key"));
    String kind = model.path("kind").asText("derived");
    Function<String, String> saved = wanted -> wanted.equals(kind) ? definition(model) : "";
    Map<String, String> kinds =
        Names.labelled(
            "derived",
            "The type of its class parameter",
            "type",
            "A Puppet type",
            "schema",
            "A JSON Schema",
            "plugin",
            "A plugin",
            "none",
            "None");
    Form form = Form.of(visit).version(model.path("version"));
    form.add(
            Field.select("kind", "Model", kinds)
                .value(model.path("origin").asText().isEmpty() ? kind : "derived"))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("derived"),
                form.part(
                    Field.text("environment", "Environment")
                        .value(model.path("origin").asText())
                        .hint("Whose code to read. Empty is the server's own."))))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("type"),
                form.part(
                    Field.area("type", "Type", 2)
                        .value(saved.apply("type"))
                        .example("Integer[1, 65535]")
                        .hint("Without aliases."))))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("schema"),
                form.part(
                    Field.area("schema", "Schema", 10)
                        .value(saved.apply("schema"))
                        .hint("As YAML or JSON."))))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("plugin"),
                form.part(
                    Field.select(
                            "plugin",
                            "Plugin",
                            Suggestions.from(visit, Url.of("/hiera/plugins"), "name").toList())
                        .value(saved.apply("plugin"))
                        .hint("Those in hiera.plugin-dir."))))
        .add(HieraPages.message())
        .cancel(own(visit));
    return Editor.view(
            "Edit the model",
            form.submit("Save"),
            Editor.following("Check", Url.of("/hiera/keys/{}/model/check", visit.name("key"))))
        .under("Hiera", HieraPages.KEYS)
        .under(visit.name("key"), own(visit));
  }

  private static JsonNode sendModel(Visit visit, boolean preview) {
    String kind = visit.text("kind");
    String version = visit.text(Visit.VERSION);
    if (kind.equals("none")) {
      Url model = Url.of("/hiera/keys/{}/model", visit.name("key"));
      return visit
          .api()
          .send(
              "DELETE",
              visit.passing(model, "message").with("preview", preview),
              Map.of(),
              version);
    }
    ObjectNode body =
        Json.MAPPER
            .createObjectNode()
            .put("preview", preview)
            .put("message", visit.text("message"));
    switch (kind) {
      case "schema" -> body.set(kind, Notation.YAML.read(visit.typed(kind), "The 'schema'"));
      case "type", "plugin" -> body.put(kind, visit.text(kind));
      default ->
          body.put(
              "environment",
              visit.text("environment").isEmpty() ? null : visit.text("environment"));
    }
    return visit
        .api()
        .send("PUT", Url.of("/hiera/keys/{}/model/{}", visit.name("key"), kind), body, version);
  }

  private static DomContent checkModel(Visit visit) {
    return sendModel(visit, true).path("changes").isEmpty()
        ? Ui.alert(Tone.PLAIN, "This is the model that is saved.")
        : Ui.alert(Tone.GOOD, "Every stored value of the key fits.");
  }

  private static View removal(Visit visit) {
    Url trial = own(visit).with("with_values", true).with("preview", true);
    return HistoryPages.proposed(
            visit,
            "Remove " + visit.name("key") + "?",
            "Remove the key",
            own(visit),
            () -> visit.api().delete(trial))
        .under(visit.name("key"), own(visit));
  }

  private static Reply remove(Visit visit) {
    Url key = visit.passing(own(visit), "message").with("with_values", true);
    return HieraPages.saved(
        visit.api().send("DELETE", key, Map.of(), visit.text(Visit.VERSION)), HieraPages.KEYS);
  }
}
