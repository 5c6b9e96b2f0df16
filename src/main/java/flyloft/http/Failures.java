package flyloft.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where an exception becomes a response. Routes catch nothing. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private static final long MAX_DISCARDED = 256L << 20;

  private Failures() {}

  /** Renders a {@link Problem} as it is, and anything else as a logged 500 without its detail. */
  public static Response guard(
      Request request, Function<Problem, Response> render, Supplier<Response> route) {
    try {
      return route.get();
    } catch (Problem problem) {
      Response rendered = render.apply(problem);
      Response response = problem.status() == 413 ? thenDiscard(request, rendered) : rendered;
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

  // Most clients read the answer only once they have sent everything, and see a broken connection
  // in its place unless the rest is taken off their hands.
  private static Response thenDiscard(Request request, Response refusal) {
    InputStream body =
        new FilterInputStream(refusal.body()) {
          @Override
          public void close() {
            try {
              request.body().skipNBytes(MAX_DISCARDED);
            } catch (IOException ended) {
              LOG.trace("A refused body has ended", ended);
            }
          }
        };
    return new Response(refusal.status(), refusal.headers(), body);
  }

  public static Response asText(Problem problem) {
    return Response.text(problem.status(), problem.getMessage());
  }
}
