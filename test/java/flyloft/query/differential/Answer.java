package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An answer in a form that compares: keys are sorted, and so is each list that has no order.
 *
 * @param head the status, the kind of body, and {@code X-Records} if there is one
 * @param rows each as JSON; none for a refusal, whose wording is free
 */
record Answer(String head, List<String> rows) {
  private static final Set<String> CHILDREN =
      Set.of("resources", "edges", "facts", "resource_events");
  private static final int SHOWN = 260;

  static Answer of(Question question, int status, String total, String body) {
    if (status != 200 && !(status == 404 && body.startsWith("{"))) {
      return new Answer(Integer.toString(status), List.of());
    }
    JsonNode json = Json.read(body.getBytes(UTF_8));
    Stream<JsonNode> rows = json.isArray() ? json.valueStream() : Stream.of(json);
    Stream<String> texts =
        rows.map(row -> question.only().isEmpty() ? row : row.path(question.only()))
            .map(row -> tidy(row, "", question).toString());
    return new Answer(
        status + (json.isArray() ? " list" : " object") + (total.isEmpty() ? "" : " of " + total),
        (question.isOrdered() ? texts : texts.sorted()).toList());
  }

  private static JsonNode tidy(JsonNode json, String place, Question question) {
    // Open-source PuppetDB drops these values. Queries that name them are listed differences.
    if (place.endsWith("corrective_change") && !question.text().contains("corrective_change")) {
      return NullNode.instance;
    }
    if (json.isObject()) {
      TreeMap<String, JsonNode> sorted = new TreeMap<>();
      json.forEachEntry((key, value) -> sorted.put(key, tidy(value, place + "/" + key, question)));
      ObjectNode object = Json.MAPPER.createObjectNode();
      return object.setAll(sorted);
    }
    if (json.isArray()) {
      Stream<JsonNode> items = json.valueStream().map(item -> tidy(item, place + "/*", question));
      ArrayNode array = Json.MAPPER.createArrayNode();
      return array.addAll(
          (isSet(place) ? items.sorted(comparing(JsonNode::toString)) : items).toList());
    }
    return json;
  }

  private static boolean isSet(String place) {
    return place.matches("(/resources/data/\\*)?/tags|/inputs|/package_inventory")
        || CHILDREN.stream().anyMatch(child -> place.equals("/" + child + "/data"));
  }

  /** A few lines on how another answer departs from this one. */
  String contrast(Answer got) {
    List<String> missing = new ArrayList<>(rows);
    got.rows.forEach(missing::remove);
    List<String> extra = new ArrayList<>(got.rows);
    rows.forEach(extra::remove);
    String summary =
        "wanted %s with %d rows, got %s with %d; %d missing, %d extra"
            .formatted(head, rows.size(), got.head, got.rows.size(), missing.size(), extra.size());
    if (missing.isEmpty() && extra.isEmpty()) {
      return rows.equals(got.rows) ? summary : summary + pair(rows + "", got.rows + "");
    }
    String wanted = missing.isEmpty() ? "" : missing.get(0);
    String nearest = extra.stream().max(comparing(row -> commonStart(row, wanted))).orElse("");
    return summary + pair(wanted, nearest);
  }

  private static String pair(String wanted, String got) {
    int from = Math.max(0, commonStart(wanted, got) - SHOWN / 2);
    return "\n    - " + clip(wanted.substring(from)) + "\n    + " + clip(got.substring(from));
  }

  private static int commonStart(String one, String other) {
    int at = 0;
    while (at < one.length() && at < other.length() && one.charAt(at) == other.charAt(at)) {
      at++;
    }
    return at;
  }

  static String clip(String text) {
    return (text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text).replace('\n', ' ');
  }
}
