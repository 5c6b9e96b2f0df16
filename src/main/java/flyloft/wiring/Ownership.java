package flyloft.wiring;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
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
record Ownership(UserPrincipal owner, GroupPrincipal group, Set<PosixFilePermission> mode) {
  static Ownership of(Path file) throws IOException {
    PosixFileAttributes has = Files.readAttributes(file, PosixFileAttributes.class);
    return new Ownership(has.owner(), has.group(), has.permissions());
  }

  Ownership withMode(String permissions) {
    return new Ownership(owner, group, PosixFilePermissions.fromString(permissions));
  }

  Ownership withGroupOf(Ownership other) {
    return new Ownership(owner, other.group, mode);
  }

  void giveTo(Path file) throws IOException {
    view(file).setPermissions(mode);
    giveOwnersTo(file);
  }

  void giveOwnersTo(Path file) throws IOException {
    view(file).setGroup(group);
    view(file).setOwner(owner);
  }

  private static PosixFileAttributeView view(Path file) {
    return Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }
}
