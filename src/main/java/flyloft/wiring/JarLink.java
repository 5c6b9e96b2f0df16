package flyloft.wiring;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Adds or removes the link to a jar, in a directory that is on the server's class path. */
record JarLink(Path path, Path jar, boolean wanted) implements Change {
  static Optional<JarLink> add(Path link, Path jar) throws IOException {
    if (leadsTo(link, jar)) {
      return Optional.empty();
    }
    if (Files.exists(link, NOFOLLOW_LINKS)) {
      throw Problem.invalid("%s is not a link to %s. Move it away".formatted(link, jar));
    }
    return Optional.of(new JarLink(link, jar, true));
  }

  static Optional<JarLink> remove(Path link, Path jar) throws IOException {
    return leadsTo(link, jar) ? Optional.of(new JarLink(link, jar, false)) : Optional.empty();
  }

  private static boolean leadsTo(Path link, Path jar) throws IOException {
    return Files.isSymbolicLink(link) && Files.readSymbolicLink(link).equals(jar);
  }

  @Override
  public List<String> preview() {
    return List.of(wanted ? "Would link " + path + " to " + jar : "Would remove the link " + path);
  }

  @Override
  public String apply(String backupSuffix) throws IOException {
    if (wanted) {
      Files.createSymbolicLink(path, jar);
      return "Linked " + path + " to " + jar;
    }
    Files.delete(path);
    return "Removed the link " + path;
  }
}
