package flyloft.cli;

import flyloft.doctor.Configuration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code puppetserver flyloft check-settings}, for before a restart that a mistake would fail. */
@Command(
    name = "check-settings",
    description = "Checks the names and values of all settings. It starts nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CheckSettingsCommand implements Callable<Integer> {
  @ParentCommand private Main main;
  @Spec private CommandSpec command;

  @Override
  public Integer call() {
    List<String> mistakes = new Configuration(main.confd()).mistakes();
    if (mistakes.isEmpty()) {
      command.commandLine().getOut().println("No mistake was found.");
      return 0;
    }
    mistakes.forEach(mistake -> command.commandLine().getErr().println("Error: " + mistake));
    return 1;
  }
}
