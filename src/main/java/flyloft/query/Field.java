package flyloft.query;

import java.util.List;

/**
 * A field of an entity.
 *
 * @param sql its value, for filters, functions, grouping and ordering
 * @param inputs what a page of rows carries for {@code output} to work from
 * @param shown false if it can only be filtered on
 */
record Field(
    String name, Type type, String sql, List<String> inputs, Output output, boolean shown) {
  static Field of(String name, Type type, String sql) {
    return new Field(name, type, sql, List.of(sql), type.output(), true);
  }

  static Field text(String name, String sql) {
    return of(name, Type.TEXT, sql);
  }

  static Field uuid(String name, String sql) {
    return text(name, "CAST(" + sql + " AS text)");
  }

  static Field hash(String name, String sql) {
    return of(name, Type.HASH, sql);
  }

  static Field number(String name, String sql) {
    return of(name, Type.NUMBER, sql);
  }

  static Field flag(String name, String sql) {
    return of(name, Type.BOOLEAN, sql);
  }

  static Field time(String name, String sql) {
    return of(name, Type.TIME, sql);
  }

  static Field collection(String name, Output output, String... inputs) {
    return of(name, Type.COLLECTION, inputs[0]).shownAs(output, inputs);
  }

  Field shownAs(Output other, String... otherInputs) {
    return new Field(name, type, sql, List.of(otherInputs), other, true);
  }

  Field hidden() {
    return new Field(name, type, sql, inputs, output, false);
  }
}
