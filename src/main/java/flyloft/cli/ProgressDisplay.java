package flyloft.cli;

import flyloft.archive.Progress;
import flyloft.archive.Rejection;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;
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
  private final @Nullable LongSupplier percent;
  private final @Nullable ProgressBar bar;
  private long entries;
  private Instant nextLine = Instant.now().plus(BETWEEN_LINES);

  /** {@code percent} is null where the whole is not known. */
  ProgressDisplay(PrintWriter err, String task, @Nullable LongSupplier percent) {
    this.err = err;
    this.task = task;
    this.percent = percent;
    bar =
        isTerminal()
            ? new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(percent == null ? -1 : 100)
                .setStyle(ProgressBarStyle.ASCII)
                .setConsumer(new DelegatingProgressBarConsumer(this::redraw, WIDTH))
                .build()
            : null;
  }

  // System.console() speaks of the other two streams, and from Java 22 on is there for a pipe too.
  private static boolean isTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts|tty).*");
    } catch (IOException unknown) {
      return false;
    }
  }

  private void redraw(String line) {
    err.print("\r" + line);
    err.flush();
  }

  @Override
  public void step() {
    entries++;
    if (bar != null) {
      bar.stepTo(percent == null ? entries : percent.getAsLong());
    } else if (Instant.now().isAfter(nextLine)) {
      nextLine = Instant.now().plus(BETWEEN_LINES);
      String share = percent == null ? "" : " (" + percent.getAsLong() + "%)";
      err.println(task + ": " + entries + " entries" + share);
    }
  }

  @Override
  public void rejected(Rejection rejection) {
    err.println((bar == null ? "" : "\r" + " ".repeat(WIDTH) + "\r") + "Rejected " + rejection);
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
