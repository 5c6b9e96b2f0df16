package flyloft.cli;

import flyloft.deploy.Deploy;
import flyloft.deploy.DeployBuild;
import flyloft.deploy.DeployStep;
import flyloft.deploy.Deploys;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine;

/** {@code deploy run --follow}: prints a deploy's progress, and the output of what has failed. */
final class DeployFollowing {
  private static final Duration POLL = Duration.ofMillis(300);

  private final PrintWriter out;
  private final RecordPrinter printer;
  private final Set<String> said = new HashSet<>();

  DeployFollowing(CommandLine line, RecordPrinter printer) {
    out = printer.json() ? line.getErr() : line.getOut();
    this.printer = printer;
  }

  /** Gives the exit status. */
  int follow(Deploys deploys, Deploy started) {
    out.printf("Deploy %d. Ctrl-C leaves it running.%n", started.id());
    for (Deploy now = started; now.finishedAt() == null; now = deploys.get(started.id())) {
      now.steps().forEach(this::tell);
      LockSupport.parkNanos(POLL.toNanos());
    }
    Deploy ended = deploys.withOutput(started.id());
    for (DeployStep step : ended.steps()) {
      tell(step);
      step.builds().stream().filter(build -> !build.error().isEmpty()).forEach(this::quote);
    }
    if (printer.json()) {
      printer.one(ended);
    }
    return ended.state() == Deploy.State.DEPLOYED ? 0 : 1;
  }

  private void tell(DeployStep step) {
    String commit = step.commit() == null ? "" : " " + step.commit();
    String why = step.error().isEmpty() ? "" : ". " + step.error();
    String state = step.state().name().toLowerCase(Locale.ROOT);
    String line = step.environment() + ": " + state + commit + why;
    if (said.add(line)) {
      out.println(Terminal.line(line));
    }
  }

  private void quote(DeployBuild build) {
    Objects.requireNonNullElse(build.output(), "")
        .lines()
        .forEach(line -> out.println(Terminal.lines(build.server() + " | " + line)));
  }
}
