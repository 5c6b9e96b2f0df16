package flyloft.cli;

import flyloft.api.Endpoint;
import flyloft.api.Slot;
import flyloft.audit.Actor;
import flyloft.ca.x509.Keys;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.inventory.Scrub;
import flyloft.secrets.EyamlTree;
import flyloft.secrets.Keyring;
import flyloft.secrets.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft secret}. Its other commands are endpoints. */
@Command(
    name = "secret",
    description = "Manages the secrets that are redacted. See docs/secrets.md.",
    subcommands = SecretCommand.Import.class)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SecretCommand {
  @Command(
      name = "import",
      description = "Registers each encrypted value of an eyaml tree, and scrubs what is stored.")
  static final class Import extends InventoryAction {
    /** What it prints with --json. */
    private record Imported(
        int found, int added, Scrub.Counts stored, List<String> skipped, List<String> unreadable) {}

    @Parameters(paramLabel = "PATH", description = "A directory of Hiera data, or one file.")
    private Path path;

    @Option(
        names = "--private-key",
        paramLabel = "FILE",
        required = true,
        description = "The pkcs7_private_key of hiera.yaml.")
    private Path key;

    @Option(names = "--preview", description = "Only counts, and changes nothing.")
    private boolean preview;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Override
    int run(Settings settings, Database database) throws IOException {
      EyamlTree tree = EyamlTree.read(path, Keys.parse(Files.readString(key), key.toString()));
      Actor actor = Actor.atTerminal();
      Scrub scrub = inventory(settings, database).scrub();
      Registry registry = new Registry(database, Keyring.open(settings, database));
      int added = preview ? 0 : registry.importAll(actor, path.toString(), tree.places());
      Scrub.Counts stored =
          preview ? scrub.preview(actor, tree.places().keySet()) : scrub.run(actor);
      print(new Imported(tree.places().size(), added, stored, tree.unfit(), tree.unreadable()));
      return tree.unreadable().isEmpty() ? 0 : 1;
    }

    private void print(Imported result) {
      if (json) {
        out().println(Endpoint.render(result, fields(Imported.class)).toPrettyString());
        return;
      }
      result.skipped().forEach(why -> err().println(Terminal.line("Skipped " + why)));
      result.unreadable().forEach(why -> err().println(Terminal.line("Cannot read " + why)));
      out()
          .println(
              preview
                  ? "Found %d secrets. An import would scrub:".formatted(result.found())
                  : "Found %d secrets, %d of them new. Scrubbed:"
                      .formatted(result.found(), result.added()));
      new RecordPrinter(out(), fields(Scrub.Counts.class), false).one(result.stored());
    }

    private static List<String> fields(Class<?> record) {
      return Slot.of(record).stream().map(Slot::name).toList();
    }
  }
}
