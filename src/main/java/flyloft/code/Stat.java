package flyloft.code;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What stat(2) says of a file, but for the access time. */
public record Stat(
    int mode,
    int owner,
    int group,
    long size,
    Instant mtime,
    Instant ctime,
    long device,
    long inode,
    int links) {
  private static final String FIELDS =
      "unix:mode,uid,gid,size,lastModifiedTime,ctime,dev,ino,nlink";
  private static final Duration KERNEL_TICK = Duration.ofMillis(25);
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  /** What a file is. */
  public enum Kind {
    FILE,
    DIRECTORY,
    LINK,
    FIFO,
    SOCKET,
    DEVICE
  }

  /** Empty when the file is missing or out of reach. */
  public static Optional<Stat> of(Path path, LinkOption... options) {
    Map<String, Object> fields;
    try {
      fields = Files.readAttributes(path, FIELDS, options);
    } catch (IOException e) {
      return Optional.empty();
    }
    return Optional.of(
        new Stat(
            field(fields, "mode", Integer.class),
            field(fields, "uid", Integer.class),
            field(fields, "gid", Integer.class),
            field(fields, "size", Long.class),
            field(fields, "lastModifiedTime", FileTime.class).toInstant(),
            field(fields, "ctime", FileTime.class).toInstant(),
            field(fields, "dev", Long.class),
            field(fields, "ino", Long.class),
            field(fields, "nlink", Integer.class)));
  }

  private static <T> T field(Map<String, Object> fields, String name, Class<T> type) {
    return type.cast(Objects.requireNonNull(fields.get(name)));
  }

  public Kind kind() {
    return switch (mode & 0170000) {
      case 0100000 -> Kind.FILE;
      case 0040000 -> Kind.DIRECTORY;
      case 0120000 -> Kind.LINK;
      case 0010000 -> Kind.FIFO;
      case 0140000 -> Kind.SOCKET;
      default -> Kind.DEVICE;
    };
  }

  public int permissions() {
    return mode & 07777;
  }

  /**
   * Whether every change from now on will show in the ctime. Timestamps come from a coarse clock,
   * so a second write within the tick of the first may leave the whole stat as it was.
   */
  public boolean isSettled() {
    boolean wholeSeconds = ctime.equals(ctime.truncatedTo(ChronoUnit.SECONDS));
    return ctime.plus(wholeSeconds ? COARSE_TICK : KERNEL_TICK).isBefore(Instant.now());
  }

  /** The same file with the same access, whatever became of its content. */
  boolean isSameFile(Stat other) {
    return device == other.device
        && inode == other.inode
        && mode == other.mode
        && owner == other.owner
        && group == other.group;
  }
}
