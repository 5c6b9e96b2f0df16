package flyloft.ca.cadir;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What becomes of a server's own cadir once it has been imported. */
public final class Retirement {
  private Retirement() {}

  /** Keeps a copy and retires it. A failure leaves no copy, as each holds the key in the clear. */
  public static Path setAside(Cadir cadir, Path dataDir) throws IOException {
    Path copy = Files.createTempDirectory(Files.createDirectories(dataDir), "imported-cadir-");
    try {
      copy(cadir, Cadir.in(copy));
      retire(cadir);
      return copy;
    } catch (IOException | UncheckedIOException e) {
      Directories.delete(copy);
      throw e;
    }
  }

  /** In the usual layout, wherever settings had put its files. */
  private static void copy(Cadir cadir, Cadir copy) throws IOException {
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
  private static void retire(Cadir cadir) throws IOException {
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
