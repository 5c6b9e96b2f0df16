package flyloft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.config.Settings;
import flyloft.endpoints.Endpoints;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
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
    subcommands = {
      StatusCommand.class,
      CheckSettingsCommand.class,
      DoctorCommand.class,
      EnableCommand.class,
      DisableCommand.class,
      QueryCommand.class,
      ImportCommand.class,
      ExportCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      CaCommand.class,
      HieraCommand.class,
      ImpactCommand.class,
      SecretCommand.class,
      KeyCommand.class
    })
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

  Path confd() {
    return config;
  }

  Settings settings() throws IOException {
    return Settings.load(config);
  }

  static CommandLine commandLine() {
    CommandLine root = new CommandLine(new Main());
    Endpoints.all().stream()
        .filter(endpoint -> !endpoint.route().command().isEmpty())
        .forEach(endpoint -> EndpointCommand.addTo(root, endpoint));
    Objects.requireNonNull(root.getSubcommands().get("group"))
        .addSubcommand(new GroupImportCommand());
    return root.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              boolean bare = failure instanceof IOException || failure.getMessage() == null;
              command.getErr().println("Error: " + (bare ? failure : failure.getMessage()));
              return 1;
            });
  }

  public static void main(String[] args) {
    Logger.getLogger("").setLevel(Level.WARNING);
    // Whatever the locale, so that no fact is printed with question marks.
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    System.exit(commandLine().setOut(out).execute(args));
  }
}
