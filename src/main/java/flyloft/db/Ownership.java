package flyloft.db;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileOwnerAttributeView;

/** What a command makes as root on a new machine must end up with the server's user. */
public final class Ownership {
  private Ownership() {}

  /** Each directory that has to be made gets the owner of the one above it. */
  public static Path createDirectories(Path dir) throws IOException {
    Path parent = dir.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(dir)) {
      createDirectories(parent);
      copy(parent, Files.createDirectories(dir));
    }
    return dir;
  }

  /** Does nothing unless root runs it. */
  public static void copy(Path from, Path to) throws IOException {
    if (new UnixSystem().getUid() == 0) {
      Files.getFileAttributeView(to, FileOwnerAttributeView.class, NOFOLLOW_LINKS)
          .setOwner(Files.getOwner(from));
    }
  }
}
