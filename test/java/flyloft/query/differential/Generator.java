package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Makes good queries from the fields and values in {@code vocabulary.txt}, as PQL or as AST. It
 * keeps clear of the listed differences.
 */
final class Generator {
  private static final List<String> ORDERINGS = List.of("<", "<=", ">", ">=");

  private record Field(String name, String kind, List<JsonNode> values) {
    boolean isPlain() {
      return List.of("text", "number", "time", "flag").contains(kind);
    }
  }

  /** The same thing in both languages. */
  private record Term(String pql, String ast) {}

  private final Map<String, List<Field>> entities = new TreeMap<>();
  private final Random random;

  Generator(long seed) {
    random = new Random(seed);
    JsonNode certnames = read("[\"web1\",\"web2\",\"db1\",\"odd_one\",\"gone\",\"win-1\"]");
    Field certname =
        new Field(
            "certname",
            "text",
            certnames
                .valueStream()
                .<JsonNode>map(n -> text(n.asText() + ".example.test"))
                .toList());
    for (String line : Corpus.read("vocabulary.txt").lines().toList()) {
      if (!line.isBlank() && !line.startsWith("#")) {
        String[] words = line.split(" +", 4);
        entities
            .computeIfAbsent(words[0], entity -> new ArrayList<>(List.of(certname)))
            .add(new Field(words[1], words[2], read("[" + words[3] + "]").valueStream().toList()));
      }
    }
  }

  String next() {
    String entity = pick(List.copyOf(entities.keySet()));
    Term filter = filter(entity, 3, false);
    List<String> columns = columns(entity);
    String names = String.join(", ", columns);
    String quoted = columns.stream().map(name -> text(name).toString()).collect(joining(","));
    Term query =
        switch (random.nextInt(5)) {
          case 0 -> new Term("%s { %s }".formatted(entity, filter.pql), filter.ast);
          case 1 ->
              new Term(
                  "%s[%s, count()] { %s group by %s }".formatted(entity, names, filter.pql, names),
                  "[\"extract\",[%s,[\"function\",\"count\"]],%s,[\"group_by\",%s]]"
                      .formatted(quoted, filter.ast, quoted));
          default -> {
            Term paging = random.nextBoolean() ? paging(columns) : new Term("", "");
            yield new Term(
                "%s[%s] { %s%s }".formatted(entity, names, filter.pql, paging.pql),
                "[\"extract\",[%s],%s]%s".formatted(quoted, filter.ast, paging.ast));
          }
        };
    String total = random.nextInt(4) == 0 ? " & include_total=true" : "";
    String method = random.nextBoolean() ? "POST " : "";
    if (random.nextBoolean()) {
      return method + query.pql + total;
    }
    return query.ast.contains("order_by") || random.nextBoolean()
        ? "%s[\"from\",\"%s\",%s]%s".formatted(method, entity, query.ast, total)
        : "%s/%s %s%s".formatted(method, entity.replace('_', '-'), query.ast, total);
  }

  private List<String> columns(String entity) {
    List<String> names =
        new ArrayList<>(
            entities.get(entity).stream().filter(Field::isPlain).map(Field::name).toList());
    Collections.shuffle(names, random);
    return names.subList(0, 1 + random.nextInt(3));
  }

  // By every column, so that tied rows are equal rows.
  private Term paging(List<String> columns) {
    List<Term> keys = new ArrayList<>();
    for (String column : columns) {
      String way = random.nextBoolean() ? "asc" : "desc";
      keys.add(new Term(column + " " + way, "[\"%s\",\"%s\"]".formatted(column, way)));
    }
    Term order = join(keys, ", ");
    int limit = 1 + random.nextInt(12);
    int offset = random.nextInt(3);
    return new Term(
        " order by %s limit %d offset %d".formatted(order.pql, limit, offset),
        ",[\"order_by\",[%s]],[\"limit\",%d],[\"offset\",%d]".formatted(order.ast, limit, offset));
  }

  private Term filter(String entity, int depth, boolean negated) {
    int choice = depth == 0 ? 9 : random.nextInt(10);
    if (choice < 4) {
      String operator = choice == 0 ? "and" : "or";
      List<Term> terms =
          Stream.generate(() -> filter(entity, random.nextInt(depth), negated))
              .limit(2 + random.nextInt(2))
              .toList();
      Term all = join(terms, " " + operator + " ");
      return new Term("(" + all.pql + ")", "[\"%s\",%s]".formatted(operator, all.ast));
    }
    if (choice < 6) {
      Term inner = filter(entity, depth - 1, true);
      return new Term("!(" + inner.pql + ")", "[\"not\"," + inner.ast + "]");
    }
    if (choice == 6) {
      String other = pick(List.copyOf(entities.keySet()));
      Term inner = filter(other, depth - 1, negated);
      return new Term(
          "certname in %s[certname] { %s }".formatted(other, inner.pql),
          "[\"in\",\"certname\",[\"from\",\"%s\",[\"extract\",\"certname\",%s]]]"
              .formatted(other, inner.ast));
    }
    return test(pick(entities.get(entity)), negated);
  }

  private Term test(Field field, boolean negated) {
    JsonNode value = pick(field.values);
    List<String> operators = new ArrayList<>(List.of("=", "="));
    boolean scalar = field.kind.equals("json") || (field.kind.equals("path") && !negated);
    if (field.kind.matches("number|time") || (scalar && value.isNumber())) {
      operators.addAll(ORDERINGS);
    }
    if (field.kind.matches("text|list") || (scalar && value.isTextual())) {
      operators.add("~");
    }
    if (field.isPlain()) {
      operators.add("null?");
    }
    if (field.kind.equals("text")) {
      operators.add("in");
    }
    String operator = pick(operators);
    return switch (operator) {
      case "null?" -> {
        boolean isNull = random.nextInt(3) == 0;
        yield term(field, operator, isNull ? "is null" : "is not null", "" + isNull);
      }
      case "in" -> {
        String list = "[" + value + "," + pick(field.values) + "]";
        yield term(field, operator, "in " + list, "[\"array\"," + list + "]");
      }
      case "~" -> {
        String start = value.asText().replaceAll("[^A-Za-z0-9]", ".");
        String regex = pick(List.of("", "^", "(?i)")) + start.replaceAll("(?<=...).*", "");
        yield term(field, operator, "~ '" + regex + "'", text(regex).toString());
      }
      default -> term(field, operator, operator + " " + value, value.toString());
    };
  }

  private static Term term(Field field, String operator, String pql, String operand) {
    return new Term(
        field.name + " " + pql, "[\"%s\",%s,%s]".formatted(operator, text(field.name), operand));
  }

  private static Term join(List<Term> terms, String word) {
    return new Term(
        terms.stream().map(Term::pql).collect(joining(word)),
        terms.stream().map(Term::ast).collect(joining(",")));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static JsonNode text(String text) {
    return TextNode.valueOf(text);
  }

  private static JsonNode read(String json) {
    return Json.read(json.getBytes(UTF_8));
  }
}
