package flyloft.cli;

import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code puppetserver flyloft}. Exits with 0 on success, 1 on failure and 2 on wrong usage. */
@Command(
    name = "puppetserver flyloft",
    description = "Inspects and manages Flyloft.",
    subcommands = {StatusCommand.class, CaCommand.class, KeyCommand.class})
public final class Main {
  @Option(
      names = "--config",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The server's conf.d directory.")
  private Path config =
      Path.of(System.getProperty("flyloft.config", "/etc/puppet/puppetserver/conf.d"));

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  Settings settings() throws IOException {
    return Settings.load(config);
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              boolean bare = failure instanceof IOException || failure.getMessage() == null;
              command.getErr().println("Error: " + (bare ? failure : failure.getMessage()));
              return 1;
            });
  }

  public static void main(String[] args) {
    Logger.getLogger("").setLevel(Level.WARNING);
    System.exit(commandLine().execute(args));
  }
}
