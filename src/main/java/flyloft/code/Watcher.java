package flyloft.code;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * File events, delivered on demand. Events arrive late, so {@link #catchUp} touches a sentinel and
 * reads the queue up to its event. The caller does that work itself, which saves a thread and a
 * hand-over; whoever waited meanwhile shares the next round. Whenever events may have been lost,
 * every watch fires.
 */
final class Watcher implements AutoCloseable {
  private static final long SENTINEL_SECONDS = 10;

  /** Fires once, at the first event in any of the places that were added to it. */
  static final class Watch {
    private final Set<WatchKey> everything = new HashSet<>();
    private final Map<WatchKey, Set<Path>> names = new HashMap<>();
    private volatile boolean fired;

    boolean hasFired() {
      return fired;
    }

    private boolean concerns(WatchKey key, WatchEvent<?> event) {
      return event.kind() == OVERFLOW
          || everything.contains(key)
          || names.getOrDefault(key, Set.of()).contains(event.context());
    }
  }

  private final Path temp;

  // Guarded by this, as are the places of each watch.
  private final Map<WatchKey, Set<Watch>> watches = new HashMap<>();
  private @Nullable WatchService service;
  private @Nullable Sentinel sentinel;
  private boolean closed;
  private long roundsFinished;
  private volatile long roundsStarted;

  Watcher(Path temp) {
    this.temp = temp;
  }

  /** Adds one entry of a directory to the watch, or with no name all of them. */
  synchronized void add(Watch watch, Path directory, @Nullable Path name) throws IOException {
    if (closed) {
      throw new IOException("the watcher is closed");
    }
    if (service == null) {
      service = FileSystems.getDefault().newWatchService();
    }
    if (sentinel == null) {
      try {
        sentinel = new Sentinel(service, temp);
      } catch (IOException e) {
        throw new IOException("no sentinel file can be kept in " + temp + " (" + e + ")", e);
      }
    }
    WatchKey key = directory.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
    watches.computeIfAbsent(key, k -> new HashSet<>()).add(watch);
    if (name == null) {
      watch.everything.add(key);
    } else {
      watch.names.computeIfAbsent(key, k -> new HashSet<>()).add(name);
    }
  }

  synchronized void cancel(Watch watch) {
    watch.fired = true;
    watch.everything.addAll(watch.names.keySet());
    for (WatchKey key : watch.everything) {
      Set<Watch> sharing = watches.get(key);
      if (sharing != null && sharing.remove(watch) && sharing.isEmpty()) {
        watches.remove(key);
        key.cancel();
      }
    }
    watch.everything.clear();
    watch.names.clear();
  }

  /** Returns once every change made before the call has fired its watches. */
  void catchUp() {
    long needed = roundsStarted + 1;
    synchronized (this) {
      if (roundsFinished < needed) {
        roundsStarted = roundsFinished + 1;
        if (service != null && sentinel != null && !deliverUpTo(sentinel, service)) {
          fireAll();
        }
        roundsFinished = roundsStarted;
      }
    }
  }

  private boolean deliverUpTo(Sentinel mark, WatchService events) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SENTINEL_SECONDS);
    try {
      Path name = mark.touch();
      for (boolean seen = false; !seen; ) {
        WatchKey key = events.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (key == null) {
          return false;
        }
        for (WatchEvent<?> event : deliver(key)) {
          if (key.equals(mark.key()) && event.kind() == OVERFLOW) {
            return false;
          }
          seen |= key.equals(mark.key()) && name.equals(event.context());
        }
      }
    } catch (IOException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    // The queue is one of keys, so an earlier event may stand behind the sentinel's.
    List<WatchKey> behind = new ArrayList<>();
    for (WatchKey key = events.poll(); key != null; key = events.poll()) {
      behind.add(key);
    }
    behind.forEach(this::deliver);
    return true;
  }

  private List<WatchEvent<?>> deliver(WatchKey key) {
    List<WatchEvent<?>> events = key.pollEvents();
    boolean gone = !key.reset();
    for (Watch watch : watches.getOrDefault(key, Set.of())) {
      if (gone || events.stream().anyMatch(event -> watch.concerns(key, event))) {
        watch.fired = true;
      }
    }
    return events;
  }

  /** Also drops the sentinel, which a cleaner of the temp directory may have removed. */
  private void fireAll() {
    watches.values().forEach(sharing -> sharing.forEach(watch -> watch.fired = true));
    if (sentinel != null) {
      sentinel.close();
      sentinel = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    fireAll();
    watches.clear();
    try {
      if (service != null) {
        service.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
