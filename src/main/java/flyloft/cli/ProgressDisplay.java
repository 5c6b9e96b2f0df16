package flyloft.cli;

import flyloft.archive.Progress;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar on a terminal, and elsewhere a line now and then. */
final class ProgressDisplay implements Progress, AutoCloseable {
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(30);
  private static final int WIDTH = 79;

  private final PrintWriter err;
  private final String task;
  private final @Nullable ProgressBar bar;
  private long entries;
  private String share = "";
  private Instant nextLine = Instant.now().plus(BETWEEN_LINES);

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  ProgressDisplay(PrintWriter err, String task) {
    this.err = err;
    this.task = task;
    bar =
        System.console() != null
            ? new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(-1)
                .setStyle(ProgressBarStyle.ASCII)
                .setConsumer(new DelegatingProgressBarConsumer(this::redraw, WIDTH))
                .build()
            : null;
  }

  private void redraw(String line) {
    err.print("\r" + line);
    err.flush();
  }

  @Override
  public synchronized void step() {
    entries++;
    if (bar == null && Instant.now().isAfter(nextLine)) {
      nextLine = Instant.now().plus(BETWEEN_LINES);
      err.println(task + ": " + entries + " entries" + share);
    } else if (bar != null && share.isEmpty()) {
      bar.stepTo(entries);
    }
  }

  @Override
  public synchronized void reached(long part, long whole) {
    long percent = Math.round(100.0 * part / whole);
    share = " (" + percent + "%)";
    if (bar != null) {
      bar.stepTo(percent).maxHint(100);
    }
  }

  /** Takes the share of the stream that has been read for the share that is done. */
  InputStream following(InputStream in, long size) {
    return new FilterInputStream(in) {
      private long position;

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        position += Math.max(0, count);
        reached(position, size);
        return count;
      }
    };
  }

  @Override
  public void warn(String message) {
    err.println((bar == null ? "" : "\r" + " ".repeat(WIDTH) + "\r") + message);
  }

  long entries() {
    return entries;
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      err.println();
    }
  }
}
