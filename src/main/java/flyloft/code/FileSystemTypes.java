package flyloft.code;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What may be expected of each file system that one scan meets. */
final class FileSystemTypes {
  /** Those on which every write goes through this kernel, and so raises an event. */
  static final Set<String> LOCAL =
      Set.of(
          "bcachefs",
          "btrfs",
          "devtmpfs",
          "erofs",
          "ext2",
          "ext3",
          "ext4",
          "f2fs",
          "jfs",
          "overlay",
          "ramfs",
          "reiserfs",
          "rootfs",
          "squashfs",
          "tmpfs",
          "xfs",
          "zfs");

  private static final Set<String> GENERATED = Set.of("proc", "sysfs", "cgroup", "cgroup2");

  private final Map<Long, String> byDevice = new HashMap<>();

  String of(Path path, Stat stat) {
    return byDevice.computeIfAbsent(stat.device(), device -> lookUp(path));
  }

  /** Whether the content changes with neither an event nor a new stat. */
  boolean isGenerated(Path path, Stat stat) {
    return GENERATED.contains(of(path, stat));
  }

  private static String lookUp(Path path) {
    try {
      return Files.getFileStore(path).type();
    } catch (IOException e) {
      return "unknown";
    }
  }
}
