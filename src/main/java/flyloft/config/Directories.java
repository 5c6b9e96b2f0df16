package flyloft.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists files by their ending, in the order of their names. */
public final class Directories {
  private Directories() {}

  /** A missing directory has none. One that is closed to this user is an error. */
  public static List<Path> list(Path directory, String ending) throws IOException {
    try (Stream<Path> files = Files.notExists(directory) ? Stream.empty() : Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  /** For a place that may be a directory or one file of any name, as the host's options allow. */
  public static List<Path> filesAt(Path place, String ending) throws IOException {
    return Files.isDirectory(place) ? list(place, ending) : List.of(place);
  }
}
