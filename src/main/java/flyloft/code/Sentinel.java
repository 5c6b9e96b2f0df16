package flyloft.code;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;

/** A file in a private directory, whose event marks the end of all events queued before it. */
final class Sentinel implements AutoCloseable {
  private final Path directory;
  private final WatchKey key;
  private Path file;
  private long round;

  Sentinel(WatchService service, Path temp) throws IOException {
    directory = Files.createTempDirectory(temp, "flyloft-watch-");
    try {
      key = directory.register(service, ENTRY_CREATE);
    } catch (IOException e) {
      Files.delete(directory);
      throw e;
    }
    file = Files.createFile(directory.resolve("0"));
  }

  WatchKey key() {
    return key;
  }

  /** Gives the file a name that it never had, so that no older event can pass for this one. */
  Path touch() throws IOException {
    file = Files.move(file, directory.resolve(Long.toString(++round)), ATOMIC_MOVE);
    return file.getFileName();
  }

  @Override
  public void close() {
    key.cancel();
    file.toFile().delete();
    directory.toFile().delete();
  }
}
