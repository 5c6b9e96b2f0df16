package flyloft.puppet;

import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The conventions of Puppet's own routes. */
public final class Protocol {
  private static final Pattern ENVIRONMENT_NAME = Pattern.compile("\\w+");
  private static final Pattern END_OF_TYPE = Pattern.compile("[,;]");

  private Protocol() {}

  /** An error in the shape that Puppet's Ruby gives it, which agents print. */
  public static Response error(Problem problem) {
    String prefix =
        switch (problem.status()) {
          case 404 -> "Not Found: ";
          case 406 -> "Not Acceptable: ";
          case 415 -> "Unsupported Media Type: ";
          default -> problem.status() < 500 ? "Bad Request: " : "Server Error: ";
        };
    String kind =
        switch (problem.status()) {
          case 404 -> "RESOURCE_NOT_FOUND";
          case 406 -> "UNSUPPORTED_FORMAT";
          case 415 -> "UNSUPPORTED_MEDIA_TYPE";
          default -> "RUNTIME_ERROR";
        };
    return error(problem.status(), prefix + problem.getMessage(), kind);
  }

  /** Unlike other things that are not found, Puppet calls this a runtime error. */
  public static Response unknownEnvironment(String name) {
    return error(404, "Not Found: Could not find environment '" + name + "'", "RUNTIME_ERROR");
  }

  private static Response error(int status, String message, String kind) {
    Map<String, String> body = new LinkedHashMap<>();
    body.put("message", message);
    body.put("issue_kind", kind);
    return Response.json(status, body);
  }

  /** The {@code environment} parameter; empty when it is missing, repeated or no valid name. */
  public static Optional<String> environment(Params params) {
    return params
        .text("environment")
        .filter(name -> !params.isRepeated("environment"))
        .filter(name -> ENVIRONMENT_NAME.matcher(name).matches());
  }

  /** The first media type in {@code Accept}. Puppet goes by their order, and ignores weights. */
  public static String preferredType(Request request) {
    return END_OF_TYPE.split(request.header("accept"), 2)[0].strip();
  }
}
