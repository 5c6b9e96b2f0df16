package flyloft.wiring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import flyloft.config.Ownership;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A file that is made, edited or removed. Its text has one character for each byte, so that the
 * operator's comments survive in any encoding.
 */
record FileChange(Path file, Optional<String> before, Optional<String> after, Ownership ownership)
    implements Change {

  /** A link stays, and its target is edited. */
  @Override
  public Path path() throws IOException {
    return before.isPresent() && after.isPresent() ? file.toRealPath() : file;
  }

  /** Without context, as a neighbouring line may hold a password. */
  @Override
  public List<String> preview() {
    List<String> old = lines(before);
    return UnifiedDiffUtils.generateUnifiedDiff(
        before.isPresent() ? file.toString() : "/dev/null",
        after.isPresent() ? file.toString() : "/dev/null",
        old,
        DiffUtils.diff(old, lines(after)),
        0);
  }

  private static List<String> lines(Optional<String> text) {
    return new String(text.orElse("").getBytes(ISO_8859_1), UTF_8).lines().toList();
  }

  @Override
  public String apply(String backupSuffix) throws IOException {
    Path backup = Path.of(file + backupSuffix);
    // A file that is edited twice keeps its first state.
    if (before.isPresent() && !Files.exists(backup)) {
      write(backup, before.get());
    }
    if (after.isEmpty()) {
      Files.delete(file);
      return "Removed %s, and kept %s".formatted(file, backup.getFileName());
    }
    write(path(), after.get());
    return before.isEmpty()
        ? "Made " + file
        : "Edited %s, and kept %s".formatted(file, backup.getFileName());
  }

  private void write(Path target, String text) throws IOException {
    Path draft = Files.createTempFile(target.resolveSibling("."), ".flyloft", null);
    try {
      Files.writeString(draft, text, ISO_8859_1, WRITE, DSYNC);
      ownership.giveTo(draft);
      Files.move(draft, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
