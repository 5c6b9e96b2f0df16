package flyloft.console.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import java.util.List;
import java.util.Map;

/** Filters that several of the fleet's pages have. */
public final class Choices {
  private static final int MOST_GROUPS = 200;

  private Choices() {}

  /** Those that the visitor's nodes have run in. */
  public static List<String> environments(Visit visit) {
    String query = "environments { order by name }";
    JsonNode answer =
        visit.tallyIfLimited(
            Url.of("/query").with("query", query),
            () -> visit.api().post(Url.of("/query"), Map.of("query", query)));
    return answer.path("rows").valueStream().map(row -> row.path("name").asText()).toList();
  }

  static Field environment(Visit visit) {
    return Field.select("environment", "Environment", environments(visit)).orNone("Any");
  }

  /** Among too many to choose from, one is typed. */
  static Field group(Visit visit) {
    JsonNode groups =
        visit.api().get(Url.of("/groups").with("fields", "name").with("limit", MOST_GROUPS));
    List<String> names =
        groups.path("items").valueStream().map(group -> group.path("name").asText()).toList();
    return groups.hasNonNull("next")
        ? Field.text("group", "Group").example("Its name")
        : Field.select("group", "Group", names).orNone("Any");
  }

  public static Field rule() {
    return Field.text("rule", "Where a fact is").example("os.family = Debian");
  }
}
