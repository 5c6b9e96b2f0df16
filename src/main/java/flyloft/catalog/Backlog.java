package flyloft.catalog;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether this server should look for jobs in one environment, so that it rarely has to ask. */
final class Backlog {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  /** Compared by identity: each announcement is another. */
  static final class Notice {
    final Target target;

    Notice(Target target) {
      this.target = target;
    }
  }

  // Guarded by this object's lock.
  private @Nullable Notice notice;
  private long notBefore = System.nanoTime();
  private long pause = SHORTEST_PAUSE.toNanos();

  synchronized void announce(Target target) {
    if (notice == null || !notice.target.equals(target)) {
      notBefore = System.nanoTime();
      resume();
    }
    notice = new Notice(target);
  }

  synchronized Optional<Notice> due() {
    return System.nanoTime() - notBefore >= 0 ? Optional.ofNullable(notice) : Optional.empty();
  }

  /** Unless more has been announced since. */
  synchronized void close(Notice done) {
    if (done.equals(notice)) {
      notice = null;
    }
  }

  /** Twice as long as the last time. */
  synchronized void pause() {
    notBefore = System.nanoTime() + pause;
    pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos());
  }

  synchronized void resume() {
    pause = SHORTEST_PAUSE.toNanos();
  }
}
