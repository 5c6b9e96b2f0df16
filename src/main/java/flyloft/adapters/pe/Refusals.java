package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.util.Map;

/** Refusals as both APIs word them: {@code {kind, msg, details}}. */
final class Refusals {
  private Refusals() {}

  static Response render(Problem problem) {
    String kind = problem.kind().orElseGet(() -> usualKind(problem.status()));
    ObjectNode body =
        Json.MAPPER
            .createObjectNode()
            .put("kind", kind)
            .put("msg", problem.getMessage())
            .putPOJO("details", problem.details().orElse(Map.of()));
    return Response.json(kind.equals("uniqueness-violation") ? 422 : problem.status(), body);
  }

  private static String usualKind(int status) {
    return switch (status) {
      case 400, 422 -> "schema-violation";
      case 401 -> "puppetlabs.rbac/user-unauthenticated";
      case 403 -> "permission-denied";
      case 404 -> "not-found";
      case 405 -> "method-not-allowed";
      case 409 -> "conflict";
      case 413 -> "malformed-request";
      case 429 -> "too-many-requests";
      case 503 -> "service-unavailable";
      default -> "application-error";
    };
  }

  static Problem of(int status, String kind, String message) {
    return new Problem(status, message).ofKind(kind);
  }
}
