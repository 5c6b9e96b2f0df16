package flyloft.inventory;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs Ruby report processors after the agent has its answer. When the queue is full the agent
 * waits for its own report instead, as on a stock server, so none is skipped.
 */
public final class ProcessorQueue implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessorQueue.class);
  private static final int THREADS = 2;
  private static final int DRAIN_SECONDS = 30;

  private final ThreadPoolExecutor executor;

  public ProcessorQueue(int size) {
    executor =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(size),
            work -> new Thread(work, "flyloft-report-processor"),
            (work, full) -> work.run());
  }

  void submit(String certname, Runnable processors) {
    executor.execute(
        () -> {
          try {
            processors.run();
          } catch (Exception e) {
            LOG.error("The report processors failed on a report of {}", certname, e);
          }
        });
  }

  public int waiting() {
    return executor.getQueue().size();
  }

  @Override
  public void close() {
    executor.shutdown();
    try {
      if (!executor.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS)) {
        LOG.warn("{} stored reports did not reach their processors", executor.shutdownNow().size());
      }
    } catch (InterruptedException e) {
      executor.shutdownNow();
      Thread.currentThread().interrupt();
    }
  }
}
