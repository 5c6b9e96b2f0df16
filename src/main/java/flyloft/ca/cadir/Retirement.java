package flyloft.ca.cadir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What becomes of a server's own cadir once it has been imported. */
public final class Retirement {
  private Retirement() {}

  /**
   * Copies it to a new private directory, in the usual layout wherever settings had put its files.
   */
  public static Path keepCopy(Cadir cadir, Path dataDir) throws IOException {
    Cadir copy =
        Cadir.in(Files.createTempDirectory(Files.createDirectories(dataDir), "imported-cadir-"));
    Directories.copy(cadir.directory(), copy.directory());
    List<Path> from = parts(cadir);
    List<Path> to = parts(copy);
    for (int index = 0; index < from.size(); index++) {
      if (!cadir
          .directory()
          .relativize(from.get(index))
          .equals(copy.directory().relativize(to.get(index)))) {
        Directories.copy(from.get(index), to.get(index));
      }
    }
    return copy.directory();
  }

  private static List<Path> parts(Cadir cadir) {
    return List.of(
        cadir.bundle(),
        cadir.key(),
        cadir.rootKey(),
        cadir.crls(),
        cadir.serial(),
        cadir.inventory(),
        cadir.signed(),
        cadir.requests());
  }

  /**
   * Without its serial file a stock CA refuses to start, where it would give serials a second time.
   * And {@code puppetserver ca generate} refuses any name that has a file in the signed directory.
   */
  public static void retire(Cadir cadir) throws IOException {
    for (Path part : List.of(cadir.serial(), cadir.signed())) {
      if (Files.exists(part)) {
        Path aside = Path.of(part + ".imported");
        Directories.delete(aside);
        Files.move(part, aside);
      }
    }
  }

  public static boolean isRetired(Cadir cadir) {
    return !Files.exists(cadir.serial()) && Files.exists(Path.of(cadir.serial() + ".imported"));
  }
}
