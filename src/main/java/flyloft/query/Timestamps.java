package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the timestamps in a query: ISO 8601 cut short anywhere, or milliseconds since 1970. */
final class Timestamps {
  private static final Pattern ISO =
      Pattern.compile(
          """
          (\\d{4})(?:-?(\\d\\d?)(?:-?(\\d\\d?)\
          (?:[T\\x20](\\d\\d?)(?::?(\\d\\d?)(?::?(\\d\\d?)(?:[.,](\\d{1,9}))?)?)?\
          (Z|[-+]\\d\\d(?::?\\d\\d)?)?)?)?)?""",
          Pattern.CASE_INSENSITIVE);
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999Z");

  private Timestamps() {}

  static Instant parse(JsonNode value) {
    Instant time;
    try {
      time = read(value);
    } catch (DateTimeException noSuchDay) {
      time = null;
    }
    if (time == null || time.isBefore(FIRST) || time.isAfter(LAST)) {
      throw Problem.invalid(
          Ast.show(value) + " is not a timestamp. Write one as in \"2030-01-31T12:00:00Z\".");
    }
    return time;
  }

  static Sql sql(JsonNode value) {
    return Sql.value(parse(value).toString(), "timestamptz");
  }

  private static @Nullable Instant read(JsonNode value) {
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      return Instant.ofEpochMilli(value.asLong());
    }
    Matcher parts = ISO.matcher(value.isTextual() ? value.asText() : "");
    if (!parts.matches()) {
      return null;
    }
    String millis = (Objects.requireNonNullElse(parts.group(7), "") + "000").substring(0, 3);
    String zone = Objects.requireNonNullElse(parts.group(8), "Z").toUpperCase(Locale.ROOT);
    return LocalDateTime.of(
            part(parts, 1, 0),
            part(parts, 2, 1),
            part(parts, 3, 1),
            part(parts, 4, 0),
            part(parts, 5, 0),
            part(parts, 6, 0))
        .toInstant(ZoneOffset.of(zone))
        .plusMillis(Integer.parseInt(millis));
  }

  private static int part(Matcher parts, int group, int otherwise) {
    return parts.group(group) == null ? otherwise : Integer.parseInt(parts.group(group));
  }
}
