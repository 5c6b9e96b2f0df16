package flyloft.console.groups;

import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Notation;
import flyloft.console.editors.Repeated;
import flyloft.console.ui.Form;
import flyloft.console.web.Page;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A group's top-scope variables. */
final class VariableForm {
  /** For parameters that the code does not have yet. */
  static final Repeated OTHERS = rows("parameter");

  private static final Repeated VARIABLES = rows("variable");
  private static final String NAME = "row-name";
  private static final String NOTATION = "row-notation";
  private static final String VALUE = "row-value";

  private VariableForm() {}

  private static Repeated rows(String noun) {
    return new Repeated(
        noun,
        List.of(
            Repeated.Cell.line(NAME, "Name", ""),
            Repeated.Cell.choice(NOTATION, "Written as", Notation.options()),
            Repeated.Cell.area(VALUE, "Value")));
  }

  static List<Page> all() {
    return OneGroup.editing("/variables", VariableForm::show, VariableForm::changed);
  }

  private static View show(OneGroup group) {
    List<Map<String, String>> rows = new ArrayList<>();
    group
        .json()
        .path("variables")
        .forEachEntry(
            (name, value) -> {
              Notation notation = Notation.of(value);
              rows.add(Map.of(NAME, name, NOTATION, notation.name(), VALUE, notation.write(value)));
            });
    Form form =
        group
            .form()
            .add(
                p("A variable hides a fact of the same name, but leaves $facts as it is.")
                    .withClass("hint"))
            .add(VARIABLES.show(group.visit(), rows));
    return group.editor("Edit variables", form.submit("Save"), "/variables/impact");
  }

  static ObjectNode values(Repeated rows, Visit visit) {
    ObjectNode values = Json.MAPPER.createObjectNode();
    for (Map<String, String> row : rows.read(visit)) {
      String name = Repeated.cell(row, NAME).strip();
      String what = "The %s %.100s".formatted(rows.noun(), name);
      JsonNode value =
          Notation.named(Repeated.cell(row, NOTATION)).read(Repeated.cell(row, VALUE), what);
      if (values.replace(name, value) != null) {
        throw Problem.invalid(what + " is there twice");
      }
    }
    return values;
  }

  private static ObjectNode changed(OneGroup group) {
    ObjectNode variables = values(VARIABLES, group.visit());
    group
        .json()
        .path("variables")
        .forEachEntry((name, old) -> variables.putIfAbsent(name, variables.nullNode()));
    return Json.MAPPER.createObjectNode().set("variables", variables);
  }
}
