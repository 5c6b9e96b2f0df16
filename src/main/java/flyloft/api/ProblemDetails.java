package flyloft.api;

import static java.util.Map.entry;

import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.util.Map;

/** A refusal as RFC 9457 has it. The status says its kind, and {@code detail} its cause. */
public record ProblemDetails(String type, String title, int status, String detail) {
  static final String MEDIA_TYPE = "application/problem+json";

  private static final Map<Integer, String> TITLES =
      Map.ofEntries(
          entry(400, "Bad Request"),
          entry(401, "Unauthorized"),
          entry(403, "Forbidden"),
          entry(404, "Not Found"),
          entry(405, "Method Not Allowed"),
          entry(409, "Conflict"),
          entry(412, "Precondition Failed"),
          entry(413, "Content Too Large"),
          entry(415, "Unsupported Media Type"),
          entry(422, "Unprocessable Content"),
          entry(428, "Precondition Required"),
          entry(429, "Too Many Requests"),
          entry(500, "Internal Server Error"),
          entry(502, "Bad Gateway"),
          entry(503, "Service Unavailable"));

  static Response render(Problem problem) {
    int status = problem.status();
    String title = TITLES.getOrDefault(status, "Error");
    Response response =
        Response.of(
            status,
            MEDIA_TYPE,
            Json.write(new ProblemDetails("about:blank", title, status, problem.getMessage())));
    return status == 401 ? response.withHeader("WWW-Authenticate", "Bearer") : response;
  }
}
