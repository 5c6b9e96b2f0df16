package flyloft.console.admin;

import static flyloft.access.Permission.SIGNED_IN;
import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Api;
import flyloft.console.editors.Copyable;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The API's OpenAPI document, for people. */
public final class ReferencePages {
  static final Url INDEX = Url.of("/reference");

  private static final Url DOCUMENT = Url.of("/openapi.json");
  private static final int DEEPEST = 3;

  private ReferencePages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/reference", SIGNED_IN, ReferencePages::index)
            .inMenu(Page.Section.ADMINISTER, "API reference"),
        Page.get(
            "/reference/openapi.json",
            SIGNED_IN,
            visit -> Reply.download("openapi.json", visit.api().respond(DOCUMENT, Map.of()))),
        Page.get("/reference/{operation}", SIGNED_IN, ReferencePages::show));
  }

  /** Each with its method and path. */
  private static Stream<JsonNode> operations(JsonNode document) {
    return document
        .path("paths")
        .propertyStream()
        .flatMap(
            path ->
                path.getValue()
                    .propertyStream()
                    .map(
                        it ->
                            ((ObjectNode) it.getValue())
                                .put("method", it.getKey().toUpperCase(Locale.ROOT))
                                .put("path", path.getKey())));
  }

  private static View index(Visit visit) {
    String search = visit.text("search").toLowerCase(Locale.ROOT);
    List<JsonNode> operations = operations(visit.api().get(DOCUMENT)).toList();
    List<String> topics =
        operations.stream().map(it -> it.at("/tags/0").asText()).distinct().sorted().toList();
    List<JsonNode> found =
        operations.stream()
            .filter(
                it ->
                    visit.text("topic").isEmpty()
                        || it.at("/tags/0").asText().equals(visit.text("topic")))
            .filter(
                it ->
                    Stream.of("path", "summary", "x-permission")
                        .anyMatch(
                            field ->
                                it.path(field).asText().toLowerCase(Locale.ROOT).contains(search)))
            .toList();
    Table table =
        Table.of("Routes", found)
            .column("Method", ReferencePages::method)
            .styled("tight")
            .column(
                "Route",
                it ->
                    a(code(it.path("path").asText()))
                        .withHref(Url.of("/reference/{}", it.path("operationId")).href()))
            .styled("long")
            .column("What it does", "summary")
            .minor()
            .column("Permission", "x-permission")
            .minor();
    return View.of(
            "API reference",
            Filters.of(
                    visit,
                    Field.text("search", "Search"),
                    Field.select("topic", "Topic", topics).orNone("Any"))
                .over(
                    () ->
                        table.orEmpty(
                            "No such route", "Try a part of a path, or of a permission.")))
        .about(
            span(
                text("All that the console does, it does through these routes under "),
                code(Api.ROOT),
                text(".")))
        .offering(Ui.button(Url.of("/reference/openapi.json"), "Download OpenAPI"));
  }

  private static DomContent method(JsonNode operation) {
    String method = operation.path("method").asText();
    return Ui.badge(
        method.equals("GET") ? Tone.GOOD : method.equals("DELETE") ? Tone.BAD : Tone.INFO, method);
  }

  private static View show(Visit visit) {
    JsonNode document = visit.api().get(DOCUMENT);
    JsonNode operation =
        operations(document)
            .filter(it -> it.path("operationId").asText().equals(visit.name("operation")))
            .findFirst()
            .orElseThrow(() -> Problem.notFound("There is no such route"));
    List<JsonNode> parameters =
        operation
            .path("parameters")
            .valueStream()
            .map(
                it ->
                    row(
                        it.path("name").asText(),
                        it.path("schema"),
                        it.path("required").asBoolean(),
                        "In the %s. %s"
                            .formatted(it.path("in").asText(), it.path("description").asText())))
            .toList();
    JsonNode body = operation.at("/requestBody/content/application~1json/schema");
    Map.Entry<String, JsonNode> success =
        operation.path("responses").properties().iterator().next();
    String method = operation.path("method").asText();
    String path = operation.path("path").asText();
    return Editor.styled(
            View.of(
                method + " " + path,
                Copyable.block(curl(method, path, body.isMissingNode() ? "" : example(body))),
                card("Parameters", parameters),
                card("Body", fields(document, body, "", 1)),
                card(
                    "Answer: " + success.getKey(),
                    fields(
                        document,
                        success.getValue().at("/content/application~1json/schema"),
                        "",
                        1))))
        .under("API reference", INDEX)
        .about(
            span(operation.path("summary").asText()),
            span(text("Permission: "), code(operation.path("x-permission").asText())));
  }

  private static String example(JsonNode body) {
    return Names.in(body.path("required")).stream()
        .map(name -> "\"" + name + "\": …")
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** {@code body} is empty for a request without one. */
  static String curl(String method, String path, String body) {
    return "curl --cacert ca.pem -H \"Authorization: Bearer $TOKEN\" \\\n  "
        + (method.equals("GET") ? "" : "-X " + method + " ")
        + "\"https://$SERVER:8140"
        + Api.ROOT
        + path
        + '"'
        + (body.isEmpty() ? "" : " \\\n  --json '" + body + "'");
  }

  private static DomContent card(String heading, List<JsonNode> fields) {
    return Ui.when(
        !fields.isEmpty(),
        () ->
            Ui.card(
                heading,
                Table.of(heading, fields)
                    .column(
                        "Field",
                        it ->
                            Ui.row(
                                code(it.path("name").asText()),
                                Ui.when(
                                    it.path("required").asBoolean(),
                                    () -> Ui.badge(Tone.WARN, "required"))))
                    .column("Type", "type")
                    .column("Meaning", "meaning")
                    .done()));
  }

  private static JsonNode row(String name, JsonNode schema, boolean required, String meaning) {
    return Json.MAPPER
        .createObjectNode()
        .put("name", name)
        .put("type", type(schema))
        .put("required", required)
        .put("meaning", meaning);
  }

  /** Those of a nested record follow it, with dots in their names. */
  private static List<JsonNode> fields(
      JsonNode document, JsonNode schema, String prefix, int depth) {
    if (schema.has("$ref")) {
      return fields(
          document, document.at(schema.path("$ref").asText().substring(1)), prefix, depth);
    }
    for (String inner : List.of("/anyOf/0", "/items", "/additionalProperties")) {
      if (schema.at(inner).isObject()) {
        return fields(document, schema.at(inner), prefix, depth);
      }
    }
    List<JsonNode> rows = new ArrayList<>();
    List<String> required = Names.in(schema.path("required"));
    schema
        .path("properties")
        .forEachEntry(
            (name, field) -> {
              rows.add(
                  row(
                      prefix + name,
                      field,
                      required.contains(name),
                      field.path("description").asText()));
              rows.addAll(
                  depth < DEEPEST
                      ? fields(document, field, prefix + name + ".", depth + 1)
                      : List.of());
            });
    return rows;
  }

  private static String type(JsonNode schema) {
    if (schema.has("anyOf")) {
      return type(schema.at("/anyOf/0"));
    } else if (schema.has("enum")) {
      return String.join(" | ", Names.in(schema.path("enum")));
    } else if (schema.has("items")) {
      return "list of " + type(schema.path("items"));
    } else if (schema.has("additionalProperties")) {
      return "map of " + type(schema.path("additionalProperties"));
    }
    return schema.has("$ref")
        ? "object"
        : schema.path("format").asText(schema.path("type").asText("JSON"));
  }
}
