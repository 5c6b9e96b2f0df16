package flyloft.query;

import static flyloft.query.TestQueries.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import flyloft.http.Response;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Queries that are nearly right are answered with JSON or refused with 400, and never fail. */
class FuzzTest {
  private static final List<JsonNode> VALUES =
      Ast.from(
          json(
              """
              ['production', 'any', 'active', '', '.', '(', '\\u0000', '\\ud800', '$1 ? \\\\', 'YYYY', 'S9S',
               '9.9.9', 'RN EEEE', '2030-01-10', '0000-01-01', 0, 1, -1, 1.5, 1e999, 123456789012345678901234567890,
               true, false, null, [], ['os', 'family'], ['a', 0], [[]], {}, {'a': [1]}]"""),
          0);
  private static final List<String> PATHS =
      List.of(
          ".os",
          ".os.family",
          ".a[0]",
          ".a.0",
          ".\"a.b\"",
          ".match(\"^os$\").name",
          ".",
          ".a.match(\"(\")");
  private static final List<String> OPERATORS = List.of("=", "=", "<", ">=", "~", "~>", "null?");
  private static final List<String> FUNCTIONS =
      List.of("avg", "count", "jsonb_typeof", "max", "min", "sum", "to_string");

  private final Random random = new Random(Long.getLong("seed", 4));

  @Test
  void noQueryFails() {
    int rounds = Integer.getInteger("rounds", 4000);
    int answered = 0;
    try (TestQueries site = new TestQueries(1, "")) {
      for (int round = 0; round < rounds; round++) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        String route = random.nextInt(8) == 0 ? eventRoute(body) : rootRoute(body);
        Response response = site.post(route, body);
        byte[] answer = response.readBody();
        assertThat(response.status()).as("%s %s", route, body).isIn(200, 400);
        if (response.status() == 200) {
          assertThat(Json.read(answer).isArray()).as("%s %s", route, body).isTrue();
          answered++;
        }
      }
    }
    assertThat(answered).isBetween(rounds / 10, rounds * 9 / 10);
  }

  private String rootRoute(ObjectNode body) {
    body.set("query", damaged(from(pick(Entities.ALL), random.nextInt(3), 2)));
    body.put("include_total", random.nextBoolean()).put("pretty", random.nextInt(9) == 0);
    return "";
  }

  private String eventRoute(ObjectNode body) {
    body.set("query", damaged(filter(Entities.EVENTS, 1)));
    if (random.nextBoolean()) {
      body.put("distinct_resources", true).put("distinct_start_time", "2030");
      body.put("distinct_end_time", "2031");
    }
    String route = pick(List.of("/events", "/event-counts", "/aggregate-event-counts"));
    if (!route.equals("/events")) {
      body.put("summarize_by", pick(List.of("certname", "resource", "containing_class,resource")));
      String count = pick(List.of("failures", "certname", "subject", "subject_type"));
      if (random.nextBoolean()) {
        body.set("counts_filter", Ast.of(pick(OPERATORS), count, pick(VALUES)));
      }
    }
    return route;
  }

  private JsonNode from(Entity entity, int columns, int depth) {
    ArrayNode extracted = Ast.of();
    IntStream.range(0, columns).forEach(unused -> extracted.add(column(entity)));
    ArrayNode extract = Ast.of("extract", extracted);
    if (random.nextBoolean()) {
      extract.add(filter(entity, depth));
    }
    if (random.nextInt(4) == 0) {
      extract.add(Ast.of("group_by", columns > 0 ? extracted.get(0) : column(entity)));
    }
    ArrayNode from = Ast.of("from", entity.name(), extract);
    if (random.nextInt(4) == 0) {
      JsonNode key = columns > 0 && random.nextBoolean() ? extracted.get(0) : field(entity);
      from.add(Ast.of("order_by", Ast.of(key.isArray() ? key.get(1) : key)));
    }
    return from.add(Ast.of("limit").add(random.nextInt(5)));
  }

  private JsonNode filter(Entity entity, int depth) {
    Entity other = pick(Entities.ALL);
    return switch (random.nextInt(depth == 0 ? 5 : 10)) {
      case 0 -> Ast.of("in", target(entity), Ast.of("array", Ast.of(pick(VALUES), pick(VALUES))));
      case 5 -> Ast.of("not", filter(entity, depth - 1));
      case 6 -> Ast.of(pick(List.of("and", "or")), filter(entity, depth - 1), filter(entity, 0));
      case 7 -> Ast.of("subquery", other.name(), filter(other, depth - 1));
      case 8, 9 -> Ast.of("in", field(entity), from(other, 1, depth - 1));
      default -> Ast.of(pick(OPERATORS), target(entity), pick(VALUES));
    };
  }

  private JsonNode target(Entity entity) {
    return switch (random.nextInt(12)) {
      case 0 -> Ast.of(pick(List.of("fact", "parameter", "node")), pick(List.of("a.b", "active")));
      case 1 -> TextNode.valueOf("node_state");
      default -> column(entity);
    };
  }

  private JsonNode column(Entity entity) {
    if (random.nextInt(4) > 0) {
      return field(entity);
    }
    String function = pick(FUNCTIONS);
    ArrayNode call = Ast.of("function", function);
    if (!function.equals("count") || random.nextBoolean()) {
      call.add(field(entity));
    }
    return function.equals("to_string") ? call.add(pick(VALUES)) : call;
  }

  private JsonNode field(Entity entity) {
    Field field = pick(entity.fields());
    boolean dotted = field.type() == Type.DOCUMENT && random.nextInt(4) > 0;
    return TextNode.valueOf(field.name() + (dotted ? pick(PATHS) : ""));
  }

  /** Now and then, with one part of it dropped or replaced. */
  private JsonNode damaged(JsonNode query) {
    JsonNode copy = query.deepCopy();
    JsonNode part = random.nextInt(4) == 0 ? copy : MissingNode.getInstance();
    while (part instanceof ArrayNode list && !list.isEmpty()) {
      int place = random.nextInt(list.size());
      if (list.get(place).isArray() && random.nextInt(4) > 0) {
        part = list.get(place);
      } else {
        part = random.nextBoolean() ? list.remove(place) : list.set(place, pick(VALUES));
        break;
      }
    }
    return copy;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
