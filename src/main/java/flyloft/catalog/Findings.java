package flyloft.catalog;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one compile shows about its code: where it is, what keeps it from hitting, and which
 * declarations it may rely on. The public methods are the tracer's.
 */
public final class Findings {
  private static final int MAX_READS = 20;

  private final Declarations declarations;
  private final long startedAt = System.currentTimeMillis();
  private final Set<List<String>> ran = new LinkedHashSet<>();
  private final Set<VolatileRead> volatileReads = new LinkedHashSet<>();
  private @Nullable Supplier<String> manifestLine;
  private Place failure = Place.NOWHERE;
  private long goodUntil = Long.MAX_VALUE;

  Findings(Declarations declarations) {
    this.declarations = declarations;
  }

  /** Takes the way to ask Puppet which line it is evaluating, and null when the compile ends. */
  public void locateWith(@Nullable Supplier<String> currentLine) {
    manifestLine = currentLine;
  }

  /** The compile runs this function, template or encryptor. True if the operator vouches for it. */
  public boolean runs(String kind, String name) {
    List<String> key = Declarations.key(kind, name);
    ran.add(key);
    Optional<Duration> life = declarations.life(key);
    life.ifPresent(time -> goodUntil = Math.min(goodUntil, startedAt + time.toMillis()));
    return life.isPresent();
  }

  public void readsVolatile(String what, String rubyLine, String calledAt) {
    if (volatileReads.size() < MAX_READS) {
      volatileReads.add(new VolatileRead(what, new Place(rubyLine, calledAt)));
    }
  }

  public void failedAt(String line) {
    failure = new Place("", line);
  }

  /** Where the compile failed, if it did and Puppet knows. */
  Place failure() {
    return failure;
  }

  Place here(String rubyLine) {
    return new Place(rubyLine, manifestLine == null ? "" : manifestLine.get());
  }

  /** The first few, in the order in which the compile made them. */
  List<VolatileRead> volatileReads() {
    return List.copyOf(volatileReads);
  }

  List<List<String>> declarable() {
    return List.copyOf(ran);
  }

  /** In epoch milliseconds: the catalog must expire by then, whatever its TTL. */
  long goodUntil() {
    return goodUntil;
  }
}
