package flyloft.archive;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** What PuppetDB's archive leaves unsaid, in the fields of its {@code /nodes} route. */
record InactiveNode(String certname, Optional<Instant> deactivated, Optional<Instant> expired) {
  static InactiveNode parse(JsonNode node) {
    if (!node.path("certname").isTextual() || node.path("certname").asText().isEmpty()) {
      throw Problem.invalid("certname must be a node's name");
    }
    return new InactiveNode(
        node.path("certname").asText(), time(node, "deactivated"), time(node, "expired"));
  }

  private static Optional<Instant> time(JsonNode node, String field) {
    try {
      return node.hasNonNull(field)
          ? Optional.of(OffsetDateTime.parse(node.path(field).asText()).toInstant())
          : Optional.empty();
    } catch (DateTimeParseException e) {
      throw Problem.invalid(field + " must be a time, such as 2030-01-31T12:00:00.000Z");
    }
  }
}
