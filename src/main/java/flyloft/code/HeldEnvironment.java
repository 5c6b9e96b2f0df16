package flyloft.code;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The latest scan of one environment. Callers who find it outdated share one new scan. */
final class HeldEnvironment implements AutoCloseable {
  /** The snapshot is empty for an environment that is gone, or that is left to Puppet. */
  record Scan(Optional<CodeSnapshot> snapshot, Survey survey) {}

  private final Supplier<Scan> scanner;
  private volatile @Nullable Scan latest;
  private volatile long scansStarted;
  private boolean closed;

  HeldEnvironment(Supplier<Scan> scanner) {
    this.scanner = scanner;
  }

  Optional<CodeSnapshot> snapshot() {
    long startedBefore = scansStarted;
    Scan seen = latest;
    if (seen != null && seen.survey().holds()) {
      return seen.snapshot();
    }
    synchronized (this) {
      Scan old = latest;
      if (old != null && (scansStarted > startedBefore || old.survey().holds())) {
        return old.snapshot();
      }
      scansStarted = scansStarted + 1;
      latest = null;
      try {
        Scan scan = scanner.get();
        latest = scan;
        if (closed) {
          scan.survey().close();
        }
        return scan.snapshot();
      } finally {
        // Only now, so that the directories that both scans watch stay registered.
        if (old != null) {
          old.survey().close();
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (latest != null) {
      latest.survey().close();
    }
  }
}
