package flyloft.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import flyloft.archive.Archives;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft export} */
@Command(
    name = "export",
    description = "Writes facts, catalogs and reports as an archive that PuppetDB can import.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ExportCommand extends InventoryAction {
  @Parameters(paramLabel = "FILE", description = "It is replaced only once the archive is whole.")
  private Path file;

  @Override
  void checkUsage() {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw Problem.invalid(file + " is not a plain file; give a name such as flyloft.tgz");
    }
    if (!Files.isDirectory(directory()) || !Files.isWritable(directory())) {
      throw Problem.invalid(directory() + " is not a directory that this user can write to");
    }
  }

  private Path directory() {
    return Objects.requireNonNull(file.toAbsolutePath().getParent());
  }

  @Override
  int run(Settings settings, Database database) throws IOException {
    Archives archives =
        new Archives(
            inventory(settings, database), database, Clock.systemUTC(), Actor.atTerminal());
    // Only its owner can read a temporary file.
    Path draft = Files.createTempFile(directory(), ".flyloft-export", null);
    draft.toFile().deleteOnExit();
    long entries;
    try (FileOutputStream out = new FileOutputStream(draft.toFile());
        ProgressDisplay progress = new ProgressDisplay(err(), "Exporting")) {
      archives.export(out, progress);
      out.getFD().sync();
      Files.move(draft, file, ATOMIC_MOVE);
      entries = progress.entries();
    } finally {
      Files.deleteIfExists(draft);
    }
    out().println("Exported " + entries + " entries to " + file);
    return 0;
  }
}
