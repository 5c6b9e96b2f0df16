package flyloft.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Files that no watcher covers, such as the global hiera.yaml. They are read for each request. */
final class OutsideFiles {
  private static final int CHUNK = 1 << 16;

  private OutsideFiles() {}

  /** A file's content, a directory's names and which of them can be run, or that it is absent. */
  static String digest(Path path) {
    Fingerprint digest = new Fingerprint();
    try {
      if (Files.isRegularFile(path)) {
        try (InputStream in = Files.newInputStream(path)) {
          byte[] chunk;
          do {
            chunk = in.readNBytes(CHUNK);
            digest.add(chunk);
          } while (chunk.length == CHUNK);
        }
      } else if (Files.isDirectory(path)) {
        try (Stream<Path> entries = Files.list(path)) {
          entries.forEach(
              entry -> digest.add(entry.toString()).add(Files.isExecutable(entry) ? 1 : 0));
        }
      } else {
        return Files.exists(path) ? "special" : "absent";
      }
      return digest.finish();
    } catch (IOException e) {
      return "unreadable";
    }
  }
}
