package flyloft.pdb;

import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The checks and the error shape that this package's routes share. */
final class Routing {
  private Routing() {}

  static Response asJson(Problem problem) {
    return Response.json(problem.status(), Map.of("error", problem.getMessage()));
  }

  static Problem noSuchRoute() {
    return Problem.notFound("Not Found");
  }

  static void requireMethod(Request request, String... methods) {
    if (!List.of(methods).contains(request.method())) {
      throw new Problem(405, "This route takes " + String.join(" or ", methods));
    }
  }

  static void refuseUnknown(Set<String> given, Set<String> known) {
    for (String name : given) {
      if (!known.contains(name)) {
        throw Problem.invalid(
            "There is no parameter '%s'; this route takes %s"
                .formatted(name, known.isEmpty() ? "none" : new TreeSet<>(known)));
      }
    }
  }
}
