package flyloft.console.jobs;

import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.Notation;
import flyloft.console.editors.Repeated;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Adds or changes a definition. {@code saved} is missing for a new one. */
final class DefinitionForm {
  private static final String PREFIX = "input-";
  private static final String BOUNDED = "string integer float array";
  private static final Repeated INPUTS =
      new Repeated(
          "value",
          List.of(
              Repeated.Cell.line(PREFIX + "name", "Name", ""),
              choice(
                  "section",
                  "Passed as",
                  "parameters",
                  "A parameter",
                  "variables",
                  "An environment variable"),
              choice(
                  "type",
                  "Type",
                  "string",
                  "Text",
                  "enum",
                  "One of a list",
                  "integer",
                  "Integer",
                  "float",
                  "Number",
                  "boolean",
                  "true or false",
                  "array",
                  "List of texts",
                  "object",
                  "Object, for a task"),
              choice(
                  "optional",
                  "If it is left out",
                  "",
                  "Use the preset, or refuse",
                  "true",
                  "Go on without it"),
              Repeated.Cell.area(PREFIX + "values", "Choices, one to a line")
                  .onlyIf(PREFIX + "type", "enum"),
              Repeated.Cell.area(PREFIX + "preset", "Preset"),
              Repeated.Cell.line(PREFIX + "pattern", "Pattern", "[a-z-]+")
                  .onlyIf(PREFIX + "type", "string array"),
              choice("sensitive", "Secrecy", "", "Shown", "true", "Hidden and redacted")
                  .onlyIf(PREFIX + "type", "string"),
              Repeated.Cell.line(PREFIX + "min", "Least value or length", "")
                  .onlyIf(PREFIX + "type", BOUNDED),
              Repeated.Cell.line(PREFIX + "max", "Greatest value or length", "")
                  .onlyIf(PREFIX + "type", BOUNDED)));

  private DefinitionForm() {}

  private static Repeated.Cell choice(String name, String caption, String... valuesAndLabels) {
    return Repeated.Cell.choice(PREFIX + name, caption, Names.labelled(valuesAndLabels));
  }

  static View show(Visit visit, JsonNode saved) {
    boolean isNew = saved.isMissingNode();
    String name = saved.path("name").asText();
    JsonNode command =
        saved.hasNonNull("command") ? saved.path("command") : MissingNode.getInstance();
    Notation notation = Notation.of(command, "Array[String]");
    Form form = Form.of(visit).hidden("notation", notation.name());
    if (isNew) {
      form.hidden(Visit.VERSION, "0")
          .add(Field.text("name", "Name").required().example("restart-service"));
    } else {
      form.version(saved.path("version"));
    }
    form.add(
            Field.text("description", "Description").value(saved.path("description").asText()),
            Field.select(
                    "kind",
                    "It runs",
                    Names.labelled(
                        "command",
                        "A fixed command",
                        "puppet",
                        "The Puppet agent",
                        "task",
                        "A module's task"))
                .value(saved.path("kind").asText()))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("command"),
                form.part(
                    Field.area("command", "Command", 4)
                        .value(notation.write(command))
                        .example("/usr/bin/systemctl\nrestart\n{{unit}}")
                        .hint(
                            "The program's full path and then its arguments, %s. A whole word {{name}} is that parameter. No shell is involved."
                                .formatted(
                                    notation == Notation.LIST
                                        ? "one to a line"
                                        : "as a list in " + notation)))))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("puppet"),
                p("It can take the parameters noop (true or false), tags (a list) and environment.")
                    .withClass("hint")))
        .add(
            Editor.onlyIf(
                "kind",
                List.of("task"),
                Editor.abreast(
                    form,
                    Field.text("task", "Task")
                        .example("module::name")
                        .value(saved.path("task").asText("")),
                    Field.text("task_environment", "From the environment")
                        .example("production")
                        .value(saved.path("task_environment").asText("")))))
        .add(
            Editor.abreast(
                form,
                Field.text("user", "As the account")
                    .required()
                    .value(saved.path("user").asText("root")),
                Field.text("time_limit", "Time limit, in seconds")
                    .attr("type", "number")
                    .value(saved.path("time_limit").asText("3600"))))
        .add(h2("What it takes"))
        .add(INPUTS.show(visit, rows(saved)).withClass("repeated boxed"))
        .cancel(isNew ? DefinitionPages.LIST : Url.of("/jobs/definitions/{}", name));
    return Editor.styled(View.of(isNew ? "Add a definition" : "Edit " + name, form.submit("Save")))
        .under("Jobs", JobPages.LIST)
        .under("Definitions", DefinitionPages.LIST);
  }

  private static List<Map<String, String>> rows(JsonNode saved) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (String section : Input.SECTIONS) {
      for (Input input : Input.of(saved, section).toList()) {
        Map<String, String> row =
            new HashMap<>(Map.of(PREFIX + "name", input.name(), PREFIX + "section", section));
        input
            .rule()
            .forEachEntry((part, value) -> row.put(PREFIX + part, written(input.rule(), part)));
        rows.add(row);
      }
    }
    return rows;
  }

  private static Notation notation(String type, String part) {
    return switch (part) {
      case "min", "max" -> Notation.NUMBER;
      case "optional", "sensitive" -> Notation.BOOLEAN;
      case "values" -> Notation.LIST;
      case "preset" -> Input.notation(type);
      default -> Notation.TEXT;
    };
  }

  private static String written(JsonNode rule, String part) {
    return rule.hasNonNull(part)
        ? notation(rule.path("type").asText(), part).write(rule.path(part))
        : "";
  }

  static Reply save(Visit visit, JsonNode saved) {
    String name = saved.path("name").asText(visit.text("name"));
    Url endpoint = Url.of("/job-definitions/{}", name);
    if (saved.isMissingNode() && visit.api().find(endpoint).isPresent()) {
      throw new Problem(409, "There is a definition of this 'name' already");
    }
    ObjectNode body = Json.MAPPER.createObjectNode();
    Stream.of("description", "kind", "user", "task", "task_environment")
        .filter(field -> !visit.text(field).isEmpty())
        .forEach(field -> body.put(field, visit.text(field)));
    body.set("time_limit", Notation.NUMBER.read(visit.text("time_limit"), "The 'time_limit'"));
    if (!visit.text("command").isEmpty()) {
      body.set(
          "command",
          Notation.named(visit.text("notation")).read(visit.typed("command"), "The 'command'"));
    }
    for (Map<String, String> row : INPUTS.read(visit)) {
      String section = Repeated.cell(row, PREFIX + "section");
      String input = Repeated.cell(row, PREFIX + "name").strip();
      if (body.withObjectProperty(section.equals("variables") ? section : "parameters")
              .replace(input, rule(row, input, saved.path(section).path(input)))
          != null) {
        throw Problem.invalid("The value %.100s is there twice".formatted(input));
      }
    }
    visit.api().send("PUT", endpoint, body, visit.text(Visit.VERSION));
    return new Reply.Redirect(
        Url.of("/jobs/definitions/{}", name), "Saved. Each node needs the same in its own list.");
  }

  private static JsonNode rule(Map<String, String> row, String name, JsonNode saved) {
    String type = Repeated.cell(row, PREFIX + "type");
    ObjectNode rule = Json.MAPPER.createObjectNode().put("type", type);
    for (Repeated.Cell cell : INPUTS.cells()) {
      String part = cell.name().substring(PREFIX.length());
      String text = Repeated.cell(row, cell.name());
      if (part.matches("name|section|type") || !cell.isShownFor(type)) {
        continue;
      }
      // What was left alone is kept, as its field may not spell it: an empty preset, say.
      if (type.equals(saved.path("type").asText()) && text.equals(written(saved, part))) {
        rule.set(part, saved.get(part));
      } else if (!text.isBlank()) {
        rule.set(part, notation(type, part).read(text, "The %s of %.100s".formatted(part, name)));
      }
    }
    return rule;
  }
}
