package flyloft.query;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a field holds, which decides the operators that it takes and how it is shown. */
enum Type {
  TEXT("text", "$1"),
  NUMBER("a number", "CAST($1 AS text)"),
  BOOLEAN("true or false", "CAST($1 AS text)"),
  TIME("a timestamp", "to_char($1, 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"')"),
  /** Bytes, which clients see as hex digits. */
  HASH("text", "encode($1, 'hex')"),
  /** An array of text. */
  LIST("a list", "to_json($1)"),
  /** Any jsonb value. */
  JSON("a JSON value", "$1"),
  /** A jsonb object that dotted paths reach into. */
  DOCUMENT("a structure", "$1"),
  /** A jsonb array of keys and indexes. */
  PATH("a path", "$1"),
  /** Only ever shown. */
  COLLECTION("a collection", "$1");

  private final String description;
  private final String shown;

  Type(String description, String shown) {
    this.description = description;
    this.shown = shown;
  }

  String description() {
    return description;
  }

  Output output() {
    boolean quoted = this == TEXT || this == TIME || this == HASH;
    return new Output(List.of(shown), quoted ? Output.STRING : Output.JSON);
  }

  /** Null if it has no text to match. */
  @Nullable Sql asText(Sql value) {
    return switch (this) {
      case TEXT, NUMBER, BOOLEAN, TIME, HASH -> Sql.of(shown, value);
      case JSON -> Sql.of("($1 #>> '{}')", value);
      case PATH -> FactSql.joined(value);
      case LIST, DOCUMENT, COLLECTION -> null;
    };
  }

  /** Text that is no number gives SQL's null, as a failed cast would end the query. */
  @Nullable Sql asNumber(Sql value) {
    return switch (this) {
      case NUMBER -> value;
      case TEXT, JSON ->
          Sql.of(
              "CAST(substring($1 FROM '^-?[0-9]{1,255}(?:[.][0-9]{1,255})?$') AS numeric)",
              Objects.requireNonNull(asText(value)));
      default -> null;
    };
  }

  /** The value as another type, or null if the two do not compare. */
  @Nullable Sql as(Type other, Sql value) {
    if (other == this) {
      return value;
    }
    Sql text = this == PATH ? null : asText(value);
    if (text == null) {
      return null;
    }
    return switch (other) {
      case TEXT -> text;
      case NUMBER -> asNumber(value);
      case BOOLEAN -> Sql.of("CASE $1 WHEN 'true' THEN true WHEN 'false' THEN false END", text);
      case HASH -> Sql.of("decode(substring($1 FROM '^[0-9a-f]{40}$'), 'hex')", text);
      case JSON -> Sql.of("to_jsonb($1)", this == NUMBER || this == BOOLEAN ? value : text);
      default -> null;
    };
  }
}
