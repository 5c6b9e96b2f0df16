package flyloft.bench;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** A fixed number of operations from a fixed number of clients. The first failure ends it. */
record Load(String label, int operations, int clients, IntConsumer operation) {
  private static final long PROGRESS_NANOS = 30_000_000_000L;

  /** Returns how many nanoseconds each operation took. */
  long[] run() throws InterruptedException {
    System.err.printf("%s: %d to do%n", label, operations);
    long[] nanos = new long[operations];
    AtomicInteger next = new AtomicInteger();
    AtomicLong lastProgress = new AtomicLong(System.nanoTime());
    Callable<Void> client =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < operations; i = next.getAndIncrement()) {
              long began = System.nanoTime();
              operation.accept(i);
              nanos[i] = System.nanoTime() - began;
              showProgress(i, lastProgress);
            }
            return null;
          } finally {
            next.set(operations);
          }
        };
    ExecutorService pool = Executors.newFixedThreadPool(clients);
    try {
      for (Future<Void> result : pool.invokeAll(Collections.nCopies(clients, client))) {
        result.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException(label + " failed", e.getCause());
    } finally {
      pool.shutdownNow();
    }
    return nanos;
  }

  private void showProgress(int done, AtomicLong lastProgress) {
    long last = lastProgress.get();
    long now = System.nanoTime();
    if (now - last > PROGRESS_NANOS && lastProgress.compareAndSet(last, now)) {
      System.err.printf("%s: %d of %d%n", label, done, operations);
    }
  }
}
