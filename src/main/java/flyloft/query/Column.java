package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A field, dotted path or function in a query.
 *
 * @param key its name in the answer
 * @param argument the key of a function's argument; otherwise its own
 * @param inputs what a page of rows carries for {@code output} to work from
 */
record Column(
    String key,
    Type type,
    Sql sql,
    boolean aggregate,
    String argument,
    List<Sql> inputs,
    Output output) {

  private static final String FUNCTIONS = "avg, count, jsonb_typeof, max, min, sum, to_string";

  static Column of(Table table, JsonNode column) {
    return Ast.operator(column).equals("function")
        ? Ast.within(column, () -> function(table, column))
        : named(table, Ast.text(column, "a field's name"));
  }

  static Column named(Table table, String name) {
    return Dotted.in(table, name)
        .map(path -> computed(name, Type.JSON, path.value(), false, name))
        .orElseGet(() -> of(table, table.field(name)));
  }

  static Column of(Table table, Field field) {
    return new Column(
        field.name(),
        field.type(),
        table.sql(field.sql()),
        false,
        field.name(),
        field.inputs().stream().map(table::sql).toList(),
        field.output());
  }

  static Column computed(String key, Type type, Sql sql, boolean aggregate, String argument) {
    return new Column(key, type, sql, aggregate, argument, List.of(sql), type.output());
  }

  /** For a use that needs its value. A group, for one, cannot be shown from a node's id. */
  Column byValue() {
    if (type == Type.COLLECTION) {
      throw Problem.invalid(Ast.quote(key) + " is a collection, which can only be extracted.");
    }
    return computed(key, type, sql, aggregate, argument);
  }

  Problem refuses(String what) {
    return Problem.invalid(
        "%s is %s, so it does not take %s.".formatted(Ast.quote(key), type.description(), what));
  }

  private static Column function(Table table, JsonNode call) {
    String name = Ast.text(call.path(1), "a function's name");
    int wanted =
        switch (name) {
          case "count" -> Math.min(1, call.size() - 2);
          case "avg", "jsonb_typeof", "max", "min", "sum" -> 1;
          case "to_string" -> 2;
          default ->
              throw Problem.invalid(
                  Ast.quote(name) + " is not a function. Use one of: " + FUNCTIONS + ".");
        };
    if (call.size() - 2 != wanted) {
      throw Problem.invalid(
          name + (wanted == 2 ? "() takes a field and a format." : "() takes one field."));
    }
    if (wanted == 0) {
      return computed(name, Type.NUMBER, Sql.of("count(*)"), true, "");
    }
    return named(table, Ast.text(call.get(2), "a field's name")).byValue().passedTo(name, call);
  }

  private Column passedTo(String function, JsonNode call) {
    if (function.equals("count")) {
      Sql present = type == Type.JSON ? Sql.of("nullif($1, 'null')", sql) : sql;
      return computed(function, Type.NUMBER, Sql.of("count($1)", present), true, key);
    }
    if (function.equals("jsonb_typeof") && (type == Type.JSON || type == Type.DOCUMENT)) {
      return computed(function, Type.TEXT, Sql.of("jsonb_typeof($1)", sql), false, key);
    }
    Type taken = type == Type.JSON ? Type.NUMBER : type == Type.HASH ? Type.TEXT : type;
    boolean fits =
        switch (function) {
          case "avg", "sum" -> taken == Type.NUMBER;
          case "max", "min" -> Set.of(Type.NUMBER, Type.TIME, Type.TEXT, Type.LIST).contains(taken);
          case "to_string" -> taken == Type.NUMBER || taken == Type.TIME;
          default -> false;
        };
    if (!fits) {
      throw refuses(function + "()");
    }
    Sql value = Objects.requireNonNull(type.as(taken, sql));
    if (function.equals("to_string")) {
      Sql format = Sql.string(Ast.text(call.get(3), "the format"));
      return computed(function, Type.TEXT, Sql.of("to_char($1, $2)", value, format), false, key);
    }
    return computed(function, taken, Sql.of(function + "($1)", value), true, key);
  }
}
