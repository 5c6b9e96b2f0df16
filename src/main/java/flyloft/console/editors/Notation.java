package flyloft.console.editors;

import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.summary;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.console.ui.Diffs;
import flyloft.console.ui.Ui;
import flyloft.hiera.Values;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.yaml.PlainData;
import flyloft.yaml.RubyYaml;
import flyloft.yaml.YamlWriter;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A way to type a value. No one way is both plain for every value and able to spell them all. */
public enum Notation {
  TEXT("Text"),
  NUMBER("Number"),
  BOOLEAN("true or false"),
  LIST("List, an item to a line"),
  YAML("YAML"),
  JSON("JSON");

  // A browser would change these on the way.
  private static final Pattern UNTYPEABLE = Pattern.compile("[\\p{Cc}&&[^\n\t]]");
  private static final int LONGEST_INLINE = 60;

  private final String label;

  Notation(String label) {
    this.label = label;
  }

  /** For a select. */
  public static Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    Stream.of(values()).forEach(each -> options.put(each.name(), each.label));
    return options;
  }

  public static Notation named(String name) {
    return Stream.of(values())
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Problem.invalid("Choose how the value is written"));
  }

  /** The plainest one in which this value, left as it is, comes back the same. */
  public static Notation of(JsonNode value) {
    return Stream.of(values()).filter(each -> each.spells(value)).findFirst().orElse(JSON);
  }

  /** The one for a value that may be missing, or else for a Puppet type. */
  public static Notation of(JsonNode value, String type) {
    String bare = withoutOptional(type);
    if (!value.isMissingNode()) {
      return of(value);
    } else if (bare.matches("(?s)(String|Enum|Pattern)(\\[.*)?")) {
      return TEXT;
    } else if (bare.matches("(?s)(Integer|Numeric)(\\[.*)?")) {
      return NUMBER;
    } else if (bare.matches("(?s)Array\\[(String|Enum|Pattern).*")) {
      return LIST;
    }
    return bare.equals("Boolean") ? BOOLEAN : YAML;
  }

  public static String withoutOptional(String type) {
    return type.replaceFirst("(?s)^Optional\\[(.*)]$", "$1");
  }

  private boolean spells(JsonNode value) {
    String text = write(value);
    try {
      return !text.isBlank() && !UNTYPEABLE.matcher(text).find() && same(read(text, ""), value);
    } catch (Problem unfit) {
      return false;
    }
  }

  /** Equal nodes may differ in their order, and unequal ones only in the width of a number. */
  public static boolean same(JsonNode one, JsonNode other) {
    return one.toString().equals(other.toString());
  }

  public String write(JsonNode value) {
    if (value.isMissingNode()) {
      return "";
    }
    return switch (this) {
      case TEXT, NUMBER, BOOLEAN -> value.asText();
      case LIST -> String.join("\n", Names.in(value));
      case YAML -> YamlWriter.write(Values.of(value)).replaceFirst("^---\\s", "");
      case JSON -> value.toPrettyString();
    };
  }

  /** A refusal begins with {@code what}, and never quotes the text. */
  public JsonNode read(String text, String what) {
    String word = text.strip();
    byte[] bytes = text.getBytes(UTF_8);
    return switch (this) {
      case TEXT -> TextNode.valueOf(text);
      case NUMBER -> {
        require(word.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?"), what, "a number");
        yield Json.readSecret(bytes, what);
      }
      case BOOLEAN -> {
        require(word.matches("(?i)true|false"), what, "true or false");
        yield BooleanNode.valueOf(Boolean.parseBoolean(word));
      }
      case LIST ->
          Json.MAPPER.valueToTree(
              text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList());
      case YAML -> yaml(bytes, what);
      case JSON -> Json.readSecret(bytes, what);
    };
  }

  private static JsonNode yaml(byte[] text, String what) {
    Object read = RubyYaml.read(text, what);
    try {
      return Values.json(new PlainData().of(read));
    } catch (Problem unfit) {
      throw Problem.invalid(what + ": " + unfit.getMessage());
    }
  }

  private static void require(boolean holds, String what, String wanted) {
    if (!holds) {
      throw Problem.invalid(what + " must be " + wanted);
    }
  }

  /** For reading. Unlike {@code Ui.value}, it tells the text "8" from the number. */
  public static DomContent shown(JsonNode value) {
    String yaml = YAML.write(value).stripTrailing();
    if (!value.isContainerNode() || value.isEmpty()) {
      return Ui.value(TextNode.valueOf(yaml));
    }
    String line = value.toString();
    return line.length() <= LONGEST_INLINE
        ? code(line)
        : details(summary(code(Ui.shortened(line, LONGEST_INLINE))), Ui.block(yaml));
  }

  /** A side that is missing has no lines. */
  public static DomContent difference(JsonNode before, JsonNode after) {
    return Diffs.between(YAML.write(before), YAML.write(after));
  }
}
