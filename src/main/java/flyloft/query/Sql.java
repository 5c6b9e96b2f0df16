package flyloft.query;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A piece of SQL, and the values of its question marks. A client's text is only ever a value. */
record Sql(String text, List<String> values) {
  static final Sql TRUE = of("true");

  /** Puts the parts in for {@code $1} to {@code $9}. */
  static Sql of(String template, Sql... parts) {
    StringBuilder text = new StringBuilder();
    List<String> values = new ArrayList<>();
    int done = 0;
    for (int at = template.indexOf('$'); at >= 0; at = template.indexOf('$', at + 1)) {
      int place = at + 1 < template.length() ? template.charAt(at + 1) - '1' : -1;
      if (place >= 0 && place < parts.length) {
        text.append(template, done, at).append(parts[place].text);
        values.addAll(parts[place].values);
        done = at + 2;
      }
    }
    return new Sql(text.append(template, done, template.length()).toString(), values);
  }

  /** Postgres has no NUL, so it becomes U+FFFD as it does in what is stored. */
  static Sql value(String value, String type) {
    return new Sql("CAST(? AS " + type + ")", List.of(value.replace('\0', '\uFFFD')));
  }

  static Sql string(String value) {
    return value(value, "text");
  }

  /**
   * Postgres folds this while it plans, and so refuses a bad regex there. Else it would do so at
   * the first row that gets as far, which may be one that the caller must not know of.
   */
  static Sql regex(String value) {
    return of("CASE WHEN ('' ~ $1) IS NOT NULL THEN $1 END", string(value));
  }

  /** One parameter, however many the elements. */
  static Sql array(List<String> elements, String type) {
    return value(
        elements.stream()
            .map(element -> '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
            .collect(Collectors.joining(",", "{", "}")),
        type + "[]");
  }

  static Sql join(String separator, Collection<Sql> parts) {
    return new Sql(
        parts.stream().map(Sql::text).collect(Collectors.joining(separator)),
        parts.stream().flatMap(part -> part.values.stream()).toList());
  }

  static Sql all(List<Sql> conditions) {
    return conditions.isEmpty() ? TRUE : of("($1)", join(" AND ", conditions));
  }

  static Sql any(List<Sql> conditions) {
    return conditions.isEmpty() ? of("false") : of("($1)", join(" OR ", conditions));
  }

  Sql isAnyOf(List<String> candidates, String type) {
    return candidates.size() == 1
        ? of("$1 = $2", this, value(candidates.get(0), type))
        : of("$1 = ANY ($2)", this, array(candidates, type));
  }
}
