package flyloft.files;

import flyloft.code.FileHashes;
import flyloft.code.Stat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checksums as Puppet writes them, such as {@code {md5}d41d...}. */
final class Checksums {
  private static final Path NULL_DEVICE = Path.of("/dev/null");

  private final FileHashes hashes;
  private final DateTimeFormatter time =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xx", Locale.ROOT)
          .withZone(ZoneId.systemDefault());

  Checksums(FileHashes hashes) {
    this.hashes = hashes;
  }

  String of(Path file, Stat stat, ChecksumType type) throws IOException {
    String value =
        switch (type) {
          case NONE -> "";
          case MTIME -> time.format(stat.mtime());
          case CTIME -> time.format(stat.ctime());
          default -> hashes.hash(file, stat, type.algorithm(), type.length());
        };
    return "{" + type.label() + "}" + value;
  }

  /** A link has its target's checksum, or none if that cannot be had. */
  @Nullable String ofTarget(Path link, ChecksumType type) {
    Stat target = Stat.of(link).orElse(null);
    if (target == null) {
      return type == ChecksumType.NONE ? "{none}" : null;
    }
    try {
      if (type.algorithm().isEmpty() || target.kind() == Stat.Kind.FILE) {
        return of(link, target, type);
      }
      if (target.kind() == Stat.Kind.DIRECTORY) {
        return null;
      }
      // That is how a systemd unit is masked. Any other device might never end.
      if (Files.isSameFile(link, NULL_DEVICE)) {
        return of(link, target, type);
      }
      throw LeftToPuppet.unservable();
    } catch (IOException e) {
      return null;
    }
  }
}
