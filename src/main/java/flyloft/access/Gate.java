package flyloft.access;

import flyloft.http.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Bounds costly work that strangers can ask for, and the host's threads that wait for it. */
public final class Gate {
  private final Semaphore admitted;
  private final Semaphore running;

  public Gate(int mostRunning, int mostWaiting) {
    admitted = new Semaphore(mostRunning + mostWaiting);
    running = new Semaphore(mostRunning, true);
  }

  /** Refuses with 503 when the queue is full. */
  public <T> T pass(Supplier<T> work) {
    if (!admitted.tryAcquire()) {
      throw Problem.unavailable("Too many people are signing in at once", Duration.ofSeconds(5));
    }
    running.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      running.release();
      admitted.release();
    }
  }
}
