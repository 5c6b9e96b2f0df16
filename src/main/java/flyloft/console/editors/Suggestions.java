package flyloft.console.editors;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.datalist;
import static j2html.TagCreator.each;
import static j2html.TagCreator.option;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.fleet.Choices;
import flyloft.console.fleet.FactPages;
import flyloft.console.ui.Field;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a field offers as one types. A field names its list in the attribute {@code list}. */
public final class Suggestions {
  private static final int MOST = 500;

  private Suggestions() {}

  public static DomContent of(String id, Stream<String> values) {
    return datalist(each(values.distinct().limit(MOST).map(value -> option().withValue(value))))
        .withId(id);
  }

  /** One field of a list's first items, or nothing for someone who may not read it. */
  public static Stream<String> from(Visit visit, Url list, String field) {
    return visit.api().find(list.with("limit", MOST).with("fields", field)).stream()
        .flatMap(page -> page.path("items").valueStream())
        .map(item -> item.path(field).asText());
  }

  /** The list {@code facts}. */
  static DomContent facts(Visit visit) {
    List<JsonNode> facts = visit.may(NODES_READ) ? FactPages.paths(visit) : List.of();
    Stream<String> paths =
        facts.stream()
            .filter(leaf -> leaf.path("value").isValueNode())
            .map(leaf -> leaf.path("name").asText())
            .filter(path -> !path.contains("\""));
    return of("facts", Stream.concat(Stream.of("name", "trusted.extensions.pp_role"), paths));
  }

  /** The list {@code environments}: those that nodes have run in, and those that are deployed. */
  public static DomContent environments(Visit visit) {
    Stream<String> used =
        visit.may(NODES_READ) ? Choices.environments(visit).stream() : Stream.empty();
    return of(
        "environments", Stream.concat(used, from(visit, Url.of("/code"), "environment")).sorted());
  }

  /** Its value is a group's id, or with too many to choose from, whatever is typed. */
  public static Field group(Visit visit, String name, String label) {
    Optional<JsonNode> page =
        visit
            .api()
            .find(Url.of("/groups").with("limit", MOST).with("fields", "id,name"))
            .filter(found -> found.path("next").isNull());
    if (page.isEmpty()) {
      return Field.text(name, label).hint("A group's name or id.");
    }
    Map<String, String> groups = new LinkedHashMap<>();
    page.get()
        .path("items")
        .forEach(it -> groups.put(it.path("id").asText(), it.path("name").asText()));
    return Field.select(name, label, groups);
  }
}
