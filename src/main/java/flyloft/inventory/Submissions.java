package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Pattern;

/** The checks that facts and reports share. */
public final class Submissions {
  private static final Pattern CERTNAME = Pattern.compile("[^/\\p{Cntrl}]{1,255}");
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T00:00:00Z");

  private Submissions() {}

  /** Returns the name in a route's path, if it can be a node's. */
  public static String certname(String key) {
    if (!isCertname(key)) {
      throw Problem.invalid(
          "A certname has 1 to 255 characters, and neither a slash nor a control character");
    }
    return key;
  }

  static boolean isCertname(String name) {
    return CERTNAME.matcher(name).matches();
  }

  /** auth.conf vouches only for the name in the path. */
  static void requireOwn(JsonNode body, String field, String certname, String what) {
    if (!body.isObject() || !body.path(field).isTextual()) {
      throw Problem.invalid(what + " must be a JSON object with the certname in '" + field + "'");
    }
    String named = body.path(field).textValue();
    if (!named.equals(certname)) {
      throw Problem.invalid(
          "%s for the wrong node: '%s' is '%.255s', but the path names '%s'"
              .formatted(what, field, named, certname));
    }
  }

  /** Empty unless the text is an ISO 8601 time in the years 1 to 9999. No zone means UTC. */
  public static Optional<Instant> time(JsonNode text) {
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.asText(), OffsetDateTime::from, LocalDateTime::from);
      Instant time =
          parsed instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : Instant.from(parsed);
      return Optional.of(time).filter(found -> found.isAfter(FIRST) && found.isBefore(LAST));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
