package flyloft.http;

import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where an exception becomes a response. Routes catch nothing. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** Renders a {@link Problem} as it is, and anything else as a logged 500 without its detail. */
  public static Response guard(
      Request request, Function<Problem, Response> render, Supplier<Response> route) {
    try {
      return route.get();
    } catch (Problem problem) {
      Response response = render.apply(problem);
      return problem
          .retryAfter()
          .map(wait -> response.withHeader("Retry-After", "" + Math.max(1, wait.toSeconds())))
          .orElse(response);
    } catch (HostFailure failure) {
      throw failure.original();
    } catch (RuntimeException e) {
      LOG.error("{} {} failed", request.method(), request.path().replaceAll("\\p{Cntrl}", "?"), e);
      return render.apply(new Problem(500, "Flyloft failed; the server's log has the cause"));
    }
  }

  public static Response asText(Problem problem) {
    return Response.text(problem.status(), problem.getMessage());
  }
}
