package flyloft.console.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Names;
import flyloft.console.editors.Notation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Ui;
import flyloft.console.web.Visit;
import flyloft.secrets.Redactor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A parameter or a variable of a definition, as a field that suits its rule. */
record Input(String name, JsonNode rule) {
  static final List<String> SECTIONS = List.of("parameters", "variables");

  static Stream<Input> of(JsonNode definition, String section) {
    return definition
        .path(section)
        .propertyStream()
        .map(it -> new Input(it.getKey(), it.getValue()));
  }

  static Notation notation(String type) {
    return switch (type) {
      case "integer", "float" -> Notation.NUMBER;
      case "boolean" -> Notation.BOOLEAN;
      case "array" -> Notation.LIST;
      case "object" -> Notation.YAML;
      default -> Notation.TEXT;
    };
  }

  private String type() {
    return rule.path("type").asText();
  }

  private String id() {
    return "p-" + name;
  }

  private boolean isRequired() {
    return !rule.hasNonNull("preset") && !rule.path("optional").asBoolean();
  }

  /** {@code earlier} is the value of a job that is run again, or missing. */
  Field field(JsonNode earlier) {
    String unset = rule.hasNonNull("preset") ? "As preset" : isRequired() ? "Choose…" : "Not set";
    Field field =
        switch (type()) {
          case "enum" -> Field.select(id(), name, Names.in(rule.path("values"))).orNone(unset);
          case "boolean" -> Field.select(id(), name, List.of("true", "false")).orNone(unset);
          case "array", "object" -> Field.area(id(), name, 3);
          default ->
              rule.path("sensitive").asBoolean()
                  ? Field.password(id(), name)
                  : Field.text(id(), name);
        };
    if (!earlier.toString().contains(Redactor.MARKER) && !rule.path("sensitive").asBoolean()) {
      field.value(notation(type()).write(earlier));
    }
    String how =
        type().equals("array") ? " An item to a line." : type().equals("object") ? " As YAML." : "";
    return (isRequired() ? field.required() : field).hint(Ui.words(type()) + limits() + "." + how);
  }

  /** Each begins with a comma. */
  String limits() {
    String measure = type().matches("integer|float") ? "" : "a length of ";
    return (rule.hasNonNull("min") ? ", " + measure + "at least " + rule.path("min") : "")
        + (rule.hasNonNull("max") ? ", " + measure + "at most " + rule.path("max") : "")
        + (rule.hasNonNull("pattern") ? ", matching " + rule.path("pattern").asText() : "")
        + (rule.path("sensitive").asBoolean() ? ", hidden and redacted" : "")
        + (rule.hasNonNull("preset")
            ? ", preset to " + Ui.plain(rule.path("preset"))
            : isRequired() ? "" : ", optional");
  }

  Optional<JsonNode> read(Visit visit) {
    return Optional.of(visit.typed(id()))
        .filter(typed -> !typed.isBlank())
        .map(typed -> notation(type()).read(typed, "The value of " + name));
  }
}
