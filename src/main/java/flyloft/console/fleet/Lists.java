package flyloft.console.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Searches and pages what the API gives all at once. */
public final class Lists {
  private Lists() {}

  /** The rows whose words hold the visit's {@code search}, in any case. */
  public static List<JsonNode> matching(
      Visit visit, List<JsonNode> rows, Function<JsonNode, String> words) {
    String search = visit.text("search").toLowerCase(Locale.ROOT);
    return rows.stream()
        .filter(row -> words.apply(row).toLowerCase(Locale.ROOT).contains(search))
        .toList();
  }

  /** In the form of the API's pages, with the number of rows before it as the cursor. */
  public static JsonNode page(Visit visit, List<JsonNode> rows, int size) {
    String cursor = visit.text("cursor");
    int from = Math.min(rows.size(), cursor.matches("\\d{1,9}") ? Integer.parseInt(cursor) : 0);
    int to = Math.min(rows.size(), from + size);
    ObjectNode page = Json.MAPPER.createObjectNode();
    page.putArray("items").addAll(rows.subList(from, to));
    return page.put("next", to < rows.size() ? "" + to : null);
  }
}
