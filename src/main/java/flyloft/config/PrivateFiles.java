package flyloft.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Objects;

/** Files that only the server's user may read, written whole or not at all. */
public final class PrivateFiles {
  private static final SecureRandom RANDOM = new SecureRandom();

  private PrivateFiles() {}

  public static void write(Path file, String text) throws IOException {
    write(file, text, "rw-------");
  }

  /** For a file that others must read, such as a certificate. */
  public static void write(Path file, String text, String permissions) throws IOException {
    write(file, text.getBytes(UTF_8), permissions);
  }

  public static void write(Path file, byte[] content) throws IOException {
    write(file, content, "rw-------");
  }

  private static void write(Path file, byte[] content, String permissions) throws IOException {
    Path dir = Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    Path draft = Files.createTempFile(dir, ".flyloft", null);
    try {
      Files.write(draft, content, WRITE, DSYNC);
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel entry = FileChannel.open(dir)) {
      entry.force(true);
    }
  }

  /** 256 random bits in Base64. */
  public static String randomSecret() {
    byte[] secret = new byte[32];
    RANDOM.nextBytes(secret);
    return Base64.getEncoder().encodeToString(secret);
  }
}
