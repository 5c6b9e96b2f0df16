package flyloft.inventory;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * Tells Ruby, which runs on the request's thread, that Java has stored what the request holds, and
 * which facts Java has in hand.
 */
public final class AlreadyStored {
  @SuppressWarnings("ThreadLocalUsage") // One for each start, and empty between requests.
  private final ThreadLocal<Optional<Facts>> current = new ThreadLocal<>();

  public <T> T during(Optional<Facts> facts, Supplier<T> passOn) {
    current.set(facts);
    try {
      return passOn.get();
    } finally {
      current.remove();
    }
  }

  public boolean holds() {
    return current.get() != null;
  }

  public Optional<Facts> factsOf(String certname) {
    return holds() ? current.get().filter(f -> f.certname().equals(certname)) : Optional.empty();
  }
}
