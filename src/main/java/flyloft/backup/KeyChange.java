package flyloft.backup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import flyloft.config.Ownership;
import flyloft.config.PrivateFiles;
import flyloft.config.Settings;
import flyloft.http.Problem;
import flyloft.secrets.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a restore has to do to the key file, and the way back. */
final class KeyChange {
  private final Path file;
  private final Path dataDir;
  private final byte @Nullable [] present;
  // Null if the present key opens the backup.
  private final byte @Nullable [] wanted;
  private @Nullable Path kept;
  private boolean written;

  KeyChange(Settings settings, BackupFile backup, Restore.InPlace inPlace) throws IOException {
    KeyFile keyFile = KeyFile.of(settings);
    List<String> ids = backup.manifest().keyIds();
    file = keyFile.path();
    dataDir = settings.path("data-dir");
    present = keyFile.content().orElse(null);
    if (present != null && KeyFile.holdsOneOf(ids, present)) {
      wanted = null;
      return;
    }
    wanted = backup.key().filter(content -> KeyFile.holdsOneOf(ids, content)).orElse(null);
    if (wanted == null) {
      throw Problem.invalid(
          "The backup does not hold its key. Put the key %s in %s first"
              .formatted(String.join(" or ", ids), file));
    }
    if (present != null && inPlace == Restore.InPlace.REFUSE) {
      throw Problem.invalid(
          file + " is not the backup's key. With --replace it is kept under another name");
    }
  }

  void apply(String suffix) throws IOException {
    if (wanted == null) {
      return;
    }
    Ownership.createDirectories(dataDir);
    Ownership.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    if (present != null) {
      Path copy = Files.createFile(file.resolveSibling(file.getFileName() + "." + suffix));
      kept = copy;
      PrivateFiles.write(copy, present);
      Ownership.of(file).giveWhatIsAllowedTo(copy);
    }
    PrivateFiles.write(file, wanted);
    written = true;
    if (kept == null) {
      Ownership.copyOwner(dataDir, file);
    } else {
      Ownership.of(kept).giveWhatIsAllowedTo(file);
    }
  }

  void undo() throws IOException {
    Path copy = kept;
    if (written && copy != null) {
      Files.move(copy, file, ATOMIC_MOVE);
    } else if (written) {
      Files.delete(file);
    } else if (copy != null) {
      Files.delete(copy);
    }
  }

  /** The key file, if it was written. */
  Optional<Path> written() {
    return written ? Optional.of(file) : Optional.empty();
  }

  /** Where the key that it replaced is now. */
  Optional<Path> kept() {
    return Optional.ofNullable(kept);
  }
}
