package flyloft.console.groups;

import static j2html.TagCreator.each;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Content;
import flyloft.console.editors.Notation;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Ui;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.secrets.Redactor;
import j2html.tags.DomContent;
import java.util.List;
import java.util.regex.Pattern;

/** A parameter of a class, as a field that suits its type. {@code saved} may be missing. */
record Parameter(String name, String type, boolean hasDefault, JsonNode saved) {
  private static final String SECRET = "SECRET";
  private static final Pattern ENUM =
      Pattern.compile("Enum\\[(\\s*(['\"])[^'\"\\\\]+\\2\\s*,?)++\\s*]");
  private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]+)['\"]");

  /** {@code declaration} is as a manifest writes it. */
  static Parameter declared(String declaration, JsonNode savedByName) {
    int dollar = declaration.lastIndexOf(" $");
    String[] rest = declaration.substring(dollar + 2).split(" ", 2);
    return new Parameter(
        rest[0], declaration.substring(0, dollar), rest.length > 1, savedByName.path(rest[0]));
  }

  private boolean isSecret() {
    return type.contains("Sensitive")
        || (saved.asText().equals(Redactor.MARKER)
            && !Notation.withoutOptional(type).startsWith("String"));
  }

  DomContent show(Form form) {
    String note =
        type.isEmpty()
            ? "The code has no such parameter."
            : type + (hasDefault ? "" : ", without a default");
    if (isSecret()) {
      form.hidden("as-" + name, SECRET);
      return each(
          form.part(
              Field.password("p-" + name, name)
                  .hint(note + (saved.isMissingNode() ? "" : ". It is set, and empty keeps it."))),
          Ui.when(
              !saved.isMissingNode(),
              () -> form.part(Field.check("unset-" + name, "Unset " + name))));
    }
    Notation notation = Notation.of(saved, type);
    form.hidden("as-" + name, notation.name());
    String how =
        switch (notation) {
          case LIST -> " · an item to a line";
          case YAML, JSON -> " · as " + notation;
          default -> "";
        };
    return form.part(field(notation).value(notation.write(saved)).hint(note + how));
  }

  private Field field(Notation notation) {
    String bare = Notation.withoutOptional(type);
    if (notation == Notation.BOOLEAN) {
      return Field.select("p-" + name, name, List.of("true", "false")).orNone("Not set");
    } else if (notation == Notation.TEXT && ENUM.matcher(bare).matches()) {
      List<String> words = QUOTED.matcher(bare).results().map(word -> word.group(1)).toList();
      return Field.select("p-" + name, name, words).orNone("Not set");
    }
    boolean oneLine =
        notation == Notation.NUMBER
            || (notation == Notation.TEXT && !saved.asText().contains("\n"));
    return oneLine ? Field.text("p-" + name, name) : Field.area("p-" + name, name, 2);
  }

  /** The parameters that were changed, with null for those that were emptied. */
  static ObjectNode changes(Visit visit, JsonNode savedByName) {
    ObjectNode changes = Json.MAPPER.createObjectNode();
    for (String field : visit.given().names()) {
      if (field.startsWith("as-")) {
        String name = field.substring("as-".length());
        JsonNode saved = savedByName.path(name);
        JsonNode value = read(visit, name, saved);
        if (!Notation.same(value, saved)) {
          changes.set(name, value.isMissingNode() ? null : value);
        }
      }
    }
    return changes;
  }

  private static JsonNode read(Visit visit, String name, JsonNode saved) {
    String typed = visit.typed("p-" + name);
    String notation = visit.text("as-" + name);
    if (notation.equals(SECRET) && !typed.isEmpty()) {
      return Content.sensitive(typed);
    } else if (typed.isBlank()) {
      boolean kept = notation.equals(SECRET) && visit.text("unset-" + name).isEmpty();
      return kept ? saved : MissingNode.getInstance();
    }
    return Notation.named(notation).read(typed, "The parameter " + name);
  }
}
