package flyloft.ca.web;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** A request to one route. The name is what follows the route in the path, and may be empty. */
public record Call(Request request, Space space, String name) {
  static final int MAX_ADMIN_BODY = 16 << 20;

  Actor actor() {
    return Actor.of(request.client());
  }

  byte[] adminBody() {
    return request.readBody(MAX_ADMIN_BODY, "the CA's fixed limit");
  }

  /** Empty unless the body is JSON. */
  Optional<JsonNode> json() {
    byte[] body = adminBody();
    try {
      return Optional.ofNullable(Json.readSent(body, "The body")).filter(json -> !json.isNull());
    } catch (Problem malformed) {
      return Optional.empty();
    }
  }

  /**
   * PEM, or 304 if the client's copy is from after the change. An unreadable date counts as none.
   */
  Response pemIfModified(String pem, Instant changedAt) {
    return modifiedSince().filter(since -> !changedAt.isAfter(since)).isPresent()
        ? Response.empty(304)
        : Response.text(200, pem);
  }

  private Optional<Instant> modifiedSince() {
    try {
      return Optional.of(request.header("if-modified-since"))
          .filter(date -> !date.isEmpty())
          .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
    } catch (DateTimeParseException unreadable) {
      return Optional.empty();
    }
  }
}
