package flyloft.archive;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import flyloft.inventory.Submissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What PuppetDB's archive leaves unsaid, in the fields of its {@code /nodes} route. */
record InactiveNode(String certname, Optional<Instant> deactivated, Optional<Instant> expired) {
  /** A row without the fields is no proof that its node is active. */
  static boolean isActive(JsonNode row) {
    return row.path("deactivated").isNull() && row.path("expired").isNull();
  }

  static InactiveNode parse(JsonNode row) {
    if (!row.path("certname").isTextual() || !row.has("deactivated") || !row.has("expired")) {
      throw Problem.invalid("A node must have the fields certname, deactivated and expired");
    }
    return new InactiveNode(
        Submissions.certname(row.path("certname").asText()),
        time(row, "deactivated"),
        time(row, "expired"));
  }

  private static Optional<Instant> time(JsonNode row, String field) {
    if (row.path(field).isNull()) {
      return Optional.empty();
    }
    return Optional.of(
        Submissions.time(row.path(field))
            .orElseThrow(() -> Problem.invalid(field + " must be an ISO 8601 time or null"))
            .truncatedTo(ChronoUnit.MILLIS));
  }
}
