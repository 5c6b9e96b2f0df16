package flyloft.console.editors;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Ui;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Lists of names, as the API gives them and as people type them. */
public final class Names {
  private static final int SHOWN = 10;
  private static final Pattern BETWEEN = Pattern.compile("[\\s,]+");

  private Names() {}

  public static List<String> in(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  /** The options of a select, from values and their labels in turn. */
  public static Map<String, String> labelled(String... valuesAndLabels) {
    Map<String, String> options = new LinkedHashMap<>();
    for (int at = 0; at < valuesAndLabels.length; at += 2) {
      options.put(valuesAndLabels[at], valuesAndLabels[at + 1]);
    }
    return options;
  }

  /** The keys of an object. */
  public static List<String> keys(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  /** One field of each record. */
  public static List<String> in(List<JsonNode> records, String field) {
    return records.stream().map(each -> each.path(field).asText()).toList();
  }

  /** With commas, spaces or line breaks between them. */
  public static List<String> typed(Visit visit, String field) {
    return visit.all(field).stream()
        .flatMap(BETWEEN::splitAsStream)
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  /** The first few, for a sentence. */
  public static String some(List<String> names) {
    int more = names.size() - SHOWN;
    return String.join(", ", names.subList(0, Math.min(SHOWN, names.size())))
        + (more > 0 ? " and " + Ui.count(more) + " more" : "");
  }

  /** The first few as links. {@code rest} makes something of the words for the others. */
  public static DomContent some(
      List<String> names, Function<String, DomContent> link, Function<String, DomContent> rest) {
    int more = names.size() - SHOWN;
    return div(
            each(names.stream().limit(SHOWN).map(link)),
            Ui.when(more > 0, () -> rest.apply("and " + Ui.count(more) + " more")))
        .withClass("names");
  }

  /** A node's name, which is a link for those who may follow it. */
  public static DomContent node(Visit visit, String name) {
    return visit.may(NODES_READ) ? Ui.node(name) : span(name);
  }
}
