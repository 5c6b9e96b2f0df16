package flyloft.host;

import flyloft.catalog.IdleJRubies;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Turns Puppet's answer into a 503 if the database was away when its Ruby asked. Puppet would make
 * that a 500, and a module could rescue it and yield a catalog that lacks what it asked for.
 */
final class Outages {
  @SuppressWarnings("ThreadLocalUsage") // One for each start, and empty between requests.
  private final ThreadLocal<Optional<Problem>> seen = new ThreadLocal<>();

  IdleJRubies overruling(IdleJRubies pool) {
    return new IdleJRubies() {
      @Override
      public int size() {
        return pool.size();
      }

      @Override
      public int idle() {
        return pool.idle();
      }

      @Override
      public Optional<Response> askIfIdle(Request request) {
        return overrule(() -> pool.askIfIdle(request));
      }
    };
  }

  <T> T overrule(Supplier<T> puppet) {
    seen.set(Optional.empty());
    try {
      T response = puppet.get();
      if (seen.get().isPresent()) {
        throw seen.get().get();
      }
      return response;
    } catch (RuntimeException e) {
      throw seen.get().isPresent() ? seen.get().get() : e;
    } finally {
      seen.remove();
    }
  }

  /** For each call that Ruby makes, on the request's thread. */
  <T> T noting(Supplier<T> call) {
    try {
      return call.get();
    } catch (Problem problem) {
      if (problem.retryAfter().isPresent() && seen.get() != null) {
        seen.set(Optional.of(problem));
      }
      throw problem;
    }
  }
}
