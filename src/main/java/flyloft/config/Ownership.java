package flyloft.config;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;

/** A file's owner, group and mode. */
public record Ownership(UserPrincipal owner, GroupPrincipal group, Set<PosixFilePermission> mode) {
  public static Ownership of(Path file) throws IOException {
    PosixFileAttributes has = Files.readAttributes(file, PosixFileAttributes.class);
    return new Ownership(has.owner(), has.group(), has.permissions());
  }

  public static boolean runsAsRoot() {
    return new UnixSystem().getUid() == 0;
  }

  /** What root makes on a new machine must end up with the server's user. Others change nothing. */
  public static void copyOwner(Path from, Path to) throws IOException {
    if (runsAsRoot()) {
      view(to).setOwner(Files.getOwner(from));
    }
  }

  /** Each directory that has to be made gets the owner of the one above it. */
  public static Path createDirectories(Path dir) throws IOException {
    Path parent = dir.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(dir)) {
      createDirectories(parent);
      copyOwner(parent, Files.createDirectories(dir));
    }
    return dir;
  }

  public Ownership withMode(String permissions) {
    return new Ownership(owner, group, PosixFilePermissions.fromString(permissions));
  }

  public Ownership withGroupOf(Ownership other) {
    return new Ownership(owner, other.group, mode);
  }

  public void giveTo(Path file) throws IOException {
    view(file).setPermissions(mode);
    giveOwnersTo(file);
  }

  public void giveOwnersTo(Path file) throws IOException {
    view(file).setGroup(group);
    view(file).setOwner(owner);
  }

  /** Only root can give a file away, and others only to a group of their own. */
  public void giveWhatIsAllowedTo(Path file) throws IOException {
    if (runsAsRoot()) {
      giveTo(file);
    } else if (tryToGiveGroupTo(file)) {
      view(file).setPermissions(mode);
    }
  }

  private boolean tryToGiveGroupTo(Path file) throws IOException {
    try {
      view(file).setGroup(group);
      return true;
    } catch (FileSystemException notAMember) {
      return false;
    }
  }

  private static PosixFileAttributeView view(Path file) {
    return Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }
}
