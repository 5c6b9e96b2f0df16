package flyloft.code;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that one scan saw, and whether the disk still looks so. */
final class Survey implements AutoCloseable {
  // Events miss a write through mmap or a new hard link, and a mount. A sweep by stat finds them.
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(5);

  /**
   * One lstat.
   *
   * @param stat null for a missing file
   * @param passedThrough a directory on the way, whose other entries do not matter
   * @param settled whether a later change was sure to show in the stat
   */
  record Sighting(Path path, @Nullable Stat stat, boolean passedThrough, boolean settled) {
    boolean looksTheSame() {
      Stat now = Stat.of(path, NOFOLLOW_LINKS).orElse(null);
      if (now == null || stat == null) {
        return now == null && stat == null;
      }
      return passedThrough ? stat.isSameFile(now) : stat.equals(now);
    }
  }

  private final Watcher watcher;
  private final Watcher.Watch watch;
  private final List<Sighting> all;
  private final List<Sighting> unwatched;
  private final AtomicLong lastSweep = new AtomicLong(System.nanoTime());
  private final boolean provisional;
  private volatile boolean broken;

  /** A provisional survey ends at its first sweep, whatever the disk looks like. */
  Survey(
      Watcher watcher,
      Watcher.Watch watch,
      List<Sighting> all,
      List<Sighting> unwatched,
      boolean provisional) {
    this.provisional = provisional;
    this.watcher = watcher;
    this.watch = watch;
    this.all = all;
    this.unwatched = unwatched;
    broken = !unwatched.stream().allMatch(Sighting::settled);
  }

  /** False if anything changed between the scan and this call, and from then on. */
  boolean holds() {
    watcher.catchUp();
    if (broken || watch.hasFired()) {
      return false;
    }
    long now = System.nanoTime();
    long last = lastSweep.get();
    boolean sweep = now - last > SWEEP_NANOS && lastSweep.compareAndSet(last, now);
    if (sweep && provisional) {
      broken = true;
      return false;
    }
    for (Sighting sighting : sweep ? all : unwatched) {
      if (!sighting.looksTheSame()) {
        broken = true;
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() {
    watcher.cancel(watch);
  }
}
