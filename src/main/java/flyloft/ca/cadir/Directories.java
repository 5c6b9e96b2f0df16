package flyloft.ca.cadir;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** Whole trees of files. One that does not exist counts as empty. */
final class Directories {
  private Directories() {}

  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files =
        Files.exists(from) ? Files.walk(from, FileVisitOption.FOLLOW_LINKS) : Stream.empty()) {
      for (Path file : files.filter(Files::exists).toList()) {
        Path copy = to.resolve(from.relativize(file));
        if (Files.isDirectory(file)) {
          Files.createDirectories(copy);
        } else {
          Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
  }

  static void delete(Path dir) throws IOException {
    try (Stream<Path> files = Files.exists(dir) ? Files.walk(dir) : Stream.empty()) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
