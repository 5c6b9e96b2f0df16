package flyloft.cli;

import flyloft.wiring.Layout;
import flyloft.wiring.Plan;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** A command that edits Puppet Server's configuration. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class WiringAction implements Callable<Integer> {
  @ParentCommand private Main main;
  @Spec private CommandSpec command;

  @Option(names = "--dry-run", description = "Prints a diff, and changes nothing.")
  private boolean dryRun;

  abstract Plan plan(Layout layout) throws IOException;

  @Override
  public Integer call() throws IOException {
    Plan plan = plan(Layout.of(main.confd()));
    PrintWriter out = command.commandLine().getOut();
    if (plan.isEmpty()) {
      out.println("Nothing needs to change.");
    } else if (dryRun) {
      plan.preview().forEach(line -> out.println(Terminal.lines(line)));
      plan.notes().forEach(out::println);
    } else {
      plan.apply(Instant.now(), out::println);
      plan.notes().forEach(out::println);
      out.println("Restart Puppet Server for this to take effect. A reload is not enough.");
    }
    out.flush();
    return 0;
  }
}
