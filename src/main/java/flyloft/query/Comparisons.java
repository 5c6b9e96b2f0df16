package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Compares a field with values. SQL's unknown shows through just where it does in PuppetDB. */
record Comparisons(Table table) {
  private static final Pattern HEX = Pattern.compile("[0-9a-f]{40}");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u0000|\\\\)");

  /** For a cast to jsonb, which holds no NUL. */
  static String json(JsonNode value) {
    return ESCAPE
        .matcher(value.toString())
        .replaceAll(escape -> escape.group().endsWith("0") ? "\uFFFD" : "$0");
  }

  Sql compare(String operator, JsonNode target, JsonNode value) {
    return switch (operator) {
      case "=" ->
          value.isNull() && target.isTextual()
              ? isNull(target, true)
              : equalsAny(target, List.of(value));
      case "~" -> matches(target, Ast.text(value, "a regex"));
      case "~>" -> new PathComparisons(table, column(target)).matches(value);
      default -> order(operator, target, value);
    };
  }

  Sql isNull(JsonNode target, boolean wanted) {
    Column column =
        isTime(target) ? Column.of(table, table.fieldByPresence(target.asText())) : column(target);
    return column.type() == Type.JSON || column.type() == Type.DOCUMENT
        ? Sql.of("jsonb_typeof($1) " + (wanted ? "=" : "<>") + " 'null'", column.sql())
        : Sql.of(wanted ? "$1 IS NULL" : "$1 IS NOT NULL", column.sql());
  }

  Sql isIn(JsonNode target, JsonNode values) {
    if (!values.isArray()) {
      throw Problem.invalid("'array' takes a list of values, not " + Ast.show(values) + ".");
    }
    List<JsonNode> all = Ast.from(values, 0);
    if (Ast.operator(target).equals("fact")
        && all.stream().map(JsonNode::getNodeType).distinct().count() != 1) {
      throw Problem.invalid("The values for a fact must be of one type.");
    }
    if (target.isTextual() && dotted(target).isEmpty()) {
      Column column = column(target);
      if (column.type() == Type.LIST) {
        throw column.refuses("'in'");
      }
      if (column.type() == Type.TEXT) {
        all = all.stream().map(Comparisons::stringified).toList();
      }
    }
    return equalsAny(target, all);
  }

  private static JsonNode stringified(JsonNode value) {
    return value.isNumber() || value.isBoolean() ? TextNode.valueOf(value.asText()) : value;
  }

  Sql equalsAny(JsonNode target, List<JsonNode> values) {
    if (isKeyed(target)) {
      return keyed(target, value -> value.isAnyOf(map(values, Comparisons::json), "jsonb"));
    }
    Optional<Dotted> dotted = dotted(target);
    if (dotted.isPresent()) {
      return dotted.get().equalsAny(values);
    }
    Column column = column(target);
    Sql test = equalsAny(column, values);
    return table.entity().negationKeepsNulls() && column.type() != Type.BOOLEAN
        ? Sql.of("($1 AND $2 IS NOT NULL)", test, column.sql())
        : test;
  }

  private Sql equalsAny(Column column, List<JsonNode> values) {
    Sql sql = column.sql();
    Function<JsonNode, String> text = value -> text(column, value);
    return switch (column.type()) {
      case TEXT -> withVersionIndex(column, map(values, text));
      case NUMBER -> sql.isAnyOf(map(values, value -> number(column, value)), "numeric");
      case BOOLEAN -> sql.isAnyOf(map(values, value -> "" + Ast.flag(value)), "boolean");
      case TIME -> sql.isAnyOf(map(values, value -> "" + Timestamps.parse(value)), "timestamptz");
      case HASH -> sql.isAnyOf(map(values, text.andThen(Comparisons::bytes)), "bytea");
      case LIST -> Sql.of("$1 && $2", sql, Sql.array(map(values, text), "text"));
      case JSON -> sql.isAnyOf(map(values, Comparisons::json), "jsonb");
      case PATH -> new PathComparisons(table, column).equalsAny(values);
      case DOCUMENT, COLLECTION -> throw column.refuses("'='. Follow it with a dot and a key");
    };
  }

  /** Spells out what lets Postgres use the partial index on versions as long as a hash. */
  private static Sql withVersionIndex(Column column, List<String> values) {
    Sql test = column.sql().isAnyOf(values, "text");
    return column.key().equals("configuration_version")
            && values.stream().allMatch(HEX.asMatchPredicate())
        ? Sql.of("($1 AND length($2) = 40)", test, column.sql())
        : test;
  }

  /** Text that is no hash becomes no bytes, which equal no hash. */
  private static String bytes(String hex) {
    return "\\x" + (HEX.matcher(hex).matches() ? hex : "");
  }

  Sql matches(JsonNode target, String regex) {
    UnaryOperator<Sql> test = value -> Sql.of("($1 #>> '{}') ~ $2", value, Sql.regex(regex));
    if (isKeyed(target)) {
      return keyed(target, test);
    }
    Optional<Dotted> dotted = dotted(target);
    if (dotted.isPresent()) {
      return dotted.get().test(test);
    }
    Column column = column(target);
    Sql pattern = Sql.regex(text(column, TextNode.valueOf(regex)));
    return switch (column.type()) {
      case JSON -> test.apply(column.sql());
      case LIST ->
          Sql.of("EXISTS (SELECT FROM unnest($1) AS item WHERE item ~ $2)", column.sql(), pattern);
      case TEXT, HASH, PATH ->
          Sql.of(
              "($1 ~ $2 AND $3 IS NOT NULL)",
              Objects.requireNonNull(column.type().asText(column.sql())),
              pattern,
              column.sql());
      default -> throw column.refuses("'~'");
    };
  }

  private Sql order(String operator, JsonNode target, JsonNode value) {
    String test = "$1 " + operator + " $2";
    Sql json = Sql.value(json(value), "jsonb");
    UnaryOperator<Sql> amongNumbers =
        stored -> Sql.of("(" + test + " AND jsonb_typeof($1) = 'number')", stored, json);
    if (Ast.operator(target).equals("fact")) {
      if (!value.isNumber()) {
        throw Problem.invalid(
            Ast.quote(operator) + " takes a number, not " + Ast.show(value) + ".");
      }
      return keyed(target, amongNumbers);
    }
    Optional<Dotted> dotted = dotted(target);
    if (dotted.isPresent()) {
      return dotted.get().test(stored -> Sql.of(test, stored, json));
    }
    Column column =
        splitsDays(operator, target, value)
            ? Column.of(table, table.fieldByDay(target.asText()))
            : column(target);
    if (column.key().equals("deactivated")) {
      throw Problem.invalid(
          "As in PuppetDB, 'deactivated' does not take " + Ast.quote(operator) + ".");
    }
    return switch (column.type()) {
      case TIME -> Sql.of(test, column.sql(), Timestamps.sql(value));
      case NUMBER -> Sql.of(test, column.sql(), Sql.value(number(column, value), "numeric"));
      case JSON -> {
        number(column, value);
        yield amongNumbers.apply(column.sql());
      }
      default -> throw column.refuses(Ast.quote(operator));
    };
  }

  /** Whether the test has one answer for all of any day in UTC. */
  private boolean splitsDays(String operator, JsonNode target, JsonNode value) {
    if (!(operator.equals(">=") || operator.equals("<")) || !isTime(target)) {
      return false;
    }
    Instant time = Timestamps.parse(value);
    return time.equals(time.truncatedTo(ChronoUnit.DAYS));
  }

  private boolean isTime(JsonNode target) {
    return table.entity().find(target.asText()).filter(f -> f.type() == Type.TIME).isPresent();
  }

  private static boolean isKeyed(JsonNode target) {
    return Ast.operator(target).equals("fact") || Ast.operator(target).equals("parameter");
  }

  /** Tests {@code ["fact", name]} or {@code ["parameter", name]}: false where it is missing. */
  private Sql keyed(JsonNode target, UnaryOperator<Sql> test) {
    Ast.arguments(target, 1, 1);
    String name = Ast.text(target.get(1), "the name");
    if (Ast.operator(target).equals("fact")) {
      return fact(name, test);
    }
    Sql parameters = table.sql(table.field("parameters").sql());
    return Sql.of(
        "coalesce($1, false)", test.apply(Sql.of("($1 -> $2)", parameters, Sql.string(name))));
  }

  /** A name with dots is also tried as a path, which is how PuppetDB happens to read it. */
  private Sql fact(String name, UnaryOperator<Sql> test) {
    Sql whole = FactSql.has(table.nodeId(), name, test);
    List<String> steps = List.of(name.split("\\.", DottedPath.MAX_STEPS));
    if (steps.size() == 1) {
      return whole;
    }
    Sql rest = Sql.array(steps.subList(1, steps.size()), "text");
    UnaryOperator<Sql> inside = fact -> test.apply(Sql.of("($1 #> $2)", fact, rest));
    return Sql.any(List.of(whole, FactSql.has(table.nodeId(), steps.get(0), inside)));
  }

  private Optional<Dotted> dotted(JsonNode target) {
    return Dotted.in(table, target.asText());
  }

  private Column column(JsonNode target) {
    Column column = Column.of(table, target).byValue();
    if (column.aggregate()) {
      throw Problem.invalid(column.key() + "() sums up rows, so it cannot filter them.");
    }
    return column;
  }

  private static String text(Column column, JsonNode value) {
    String text = Ast.text(value, "the value for " + Ast.quote(column.key()));
    return column.key().equals("tag") ? text.toLowerCase(Locale.ROOT) : text;
  }

  private static String number(Column column, JsonNode value) {
    if (!value.isNumber()) {
      throw Problem.invalid(
          "Compare %s with a number, not %s.".formatted(Ast.quote(column.key()), Ast.show(value)));
    }
    return value.asText();
  }

  private static List<String> map(List<JsonNode> values, Function<JsonNode, String> convert) {
    return values.stream().map(convert).toList();
  }
}
