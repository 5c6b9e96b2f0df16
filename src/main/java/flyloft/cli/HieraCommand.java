package flyloft.cli;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.hiera.Editor;
import flyloft.hiera.Faults;
import flyloft.hiera.Hiera;
import flyloft.hiera.transfer.Exporter;
import flyloft.hiera.transfer.Importer;
import flyloft.http.Precondition;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft hiera}. Its other commands are endpoints. */
@Command(
    name = "hiera",
    description = "Manages Hiera's data. See docs/hiera.md.",
    subcommands = {HieraCommand.Import.class, HieraCommand.Export.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class HieraCommand {
  private static Hiera hiera(Settings settings, Database database) {
    return new Hiera(settings, database, Keyring.open(settings, database));
  }

  @Command(name = "import", description = "Takes in a hiera.yaml with its data, as one change.")
  static final class Import extends InventoryAction {
    @Parameters(paramLabel = "HIERA_YAML", description = "The file, or its directory.")
    private Path file;

    @Option(names = "--replace", description = "Also removes what the files lack, except secrets.")
    private boolean replace;

    @Option(names = "--partial", description = "Leaves out what cannot be imported, and lists it.")
    private boolean partial;

    @Option(names = "--preview", description = "Lists the changes, and makes none.")
    private boolean preview;

    @Option(names = "--message", paramLabel = "TEXT", description = "For the history.")
    private String message = "";

    @Override
    void checkUsage() {
      if (replace && partial) {
        throw wrongUsage("--replace would remove what --partial leaves out: give only one");
      }
    }

    @Override
    int run(Settings settings, Database database) throws IOException {
      Importer files = Importer.read(file);
      if (!partial) {
        Faults.refuse("Nothing was imported. --partial would leave this out", files.refusals());
      }
      Caller caller = Caller.unlimited(Actor.atTerminal());
      try (Hiera hiera = hiera(settings, database)) {
        Editor.Outcome outcome =
            hiera
                .editor()
                .apply(
                    new Editor.Terms(caller, "import", message, Precondition.NONE, preview),
                    (tx, now) -> files.edits(now, replace));
        files.refusals().forEach(why -> err().println(Terminal.line("Left out: " + why)));
        files.notes().forEach(note -> err().println(Terminal.line("Note: " + note)));
        if (preview) {
          outcome.edits().forEach(edit -> out().println(Terminal.line("Would " + edit)));
        }
        out()
            .printf(
                "Read %s. Changes %s: %d. Hiera is at version %d.%n",
                files, preview ? "to make" : "made", outcome.edits().size(), outcome.version());
      }
      return 0;
    }
  }

  @Command(name = "export", description = "Writes a hiera.yaml with its data, for stock Puppet.")
  static final class Export extends InventoryAction {
    @Parameters(paramLabel = "DIR", description = "A new or empty directory.")
    private Path directory;

    @Option(
        names = "--secrets",
        paramLabel = "include|omit",
        description = "Whether to write sensitive values, in the clear. Needed if there are any.")
    private Exporter.Secrets secrets = Exporter.Secrets.REFUSE;

    @Override
    int run(Settings settings, Database database) throws IOException {
      try (Hiera hiera = hiera(settings, database)) {
        Exporter exporter = new Exporter(hiera.snapshots().current(), secrets);
        exporter.audit(database, Actor.atTerminal(), directory);
        exporter.write(directory);
        out().println("Wrote " + exporter + " to " + Terminal.line(directory.toString()) + ".");
      }
      return 0;
    }
  }
}
