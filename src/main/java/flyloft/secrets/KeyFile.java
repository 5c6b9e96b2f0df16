package flyloft.secrets;

import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The key file as a thing to copy and compare, which needs no open {@link Keyring}. */
public record KeyFile(Path path) {
  public static KeyFile of(Settings settings) {
    Path standard = settings.path("data-dir").resolve("encryption.key");
    return new KeyFile(settings.optionalPath(FileKey.SETTING).orElse(standard));
  }

  /** Empty if there is no such file. */
  public Optional<byte[]> content() throws IOException {
    return Files.notExists(path) ? Optional.empty() : Optional.of(Files.readAllBytes(path));
  }

  /** Whether a file with this content holds one of these keys. */
  public static boolean holdsOneOf(List<String> ids, byte[] content) {
    return FileKey.parse(content).filter(key -> ids.contains(key.id())).isPresent();
  }

  /** Refuses a file that holds no key. The id is no secret. */
  public String id() {
    return FileKey.read(path).id();
  }

  /** Whether it decrypts both working keys. */
  public boolean opens(Handle db) {
    FileKey key = FileKey.read(path);
    return key.load(db, Keyring.DATA).isPresent() && key.load(db, Keyring.DIGEST).isPresent();
  }

  /** The keys that open the database, as this transaction sees it. */
  public static List<String> acceptedIds(Handle db) {
    return KeyringStore.fileKeyIds(db);
  }
}
