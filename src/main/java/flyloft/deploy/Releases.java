package flyloft.deploy;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import flyloft.deploy.Target.Revision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The built code, as {@code releases/ENVIRONMENT/STEP-COMMIT}, and the links to it. A release
 * appears whole and never changes, and the links alone say what this server serves.
 *
 * @param environments the first directory of Puppet's environmentpath
 */
record Releases(Workshop workshop, Path environments) {
  private static final String NAME = "\\d{1,18}-[0-9a-f]{40}";

  /** A JRuby may still load Ruby from a release that is served no longer. */
  private static final int KEPT = 3;

  /** Empty for a removal. */
  static Optional<String> name(Target target) {
    return Optional.ofNullable(target.revision())
        .map(Revision::commit)
        .map(commit -> target.step() + "-" + commit);
  }

  static String commit(String name) {
    return name.substring(name.indexOf('-') + 1);
  }

  private Path shelf(String environment) {
    return workshop.resolve("releases").resolve(environment);
  }

  private Optional<Path> path(Target target) {
    return name(target).map(shelf(target.environment())::resolve);
  }

  boolean isWritable() {
    return Files.isDirectory(environments) && Files.isWritable(environments);
  }

  void requireWritable() {
    if (!isWritable()) {
      throw new DeployFailure("The server's user cannot write the directory " + environments);
    }
  }

  /** A removal needs nothing. */
  boolean has(Target target) {
    return path(target).map(Files::isDirectory).orElse(true);
  }

  void add(Attempt attempt, Path code, Target target) throws IOException {
    String shelf = shelf(target.environment()).toString();
    attempt.run("mkdir", "-p", shelf);
    // Otherwise a crash could leave a release with empty manifests.
    attempt.run("sync", "--file-system", shelf);
    prune(target.environment(), KEPT - 1);
    Files.move(code, path(target).orElseThrow(), ATOMIC_MOVE);
  }

  /** The name of the release that the environment leads to. */
  Optional<String> served(String environment) {
    try {
      Path link = environments.resolve(environment);
      return Optional.of(String.valueOf(Files.readSymbolicLink(link).getFileName()))
          .filter(name -> name.matches(NAME) && Files.isDirectory(link));
    } catch (IOException noLink) {
      return Optional.empty();
    }
  }

  /** Puppet takes a name with a dot for no environment. */
  void serve(Target target) throws IOException {
    Path link = environments.resolve(target.environment());
    Path release = path(target).orElse(null);
    if (release == null) {
      Files.delete(link);
      return;
    }
    Path next = environments.resolve("." + target.environment() + ".next");
    Files.deleteIfExists(next);
    Files.createSymbolicLink(next, release);
    // No rename replaces a directory, and what someone else has put there is not ours to delete.
    if (Files.isDirectory(link, NOFOLLOW_LINKS)) {
      String aside = ".%s.before-%d".formatted(target.environment(), Instant.now().toEpochMilli());
      Files.move(link, environments.resolve(aside), ATOMIC_MOVE);
    }
    Files.move(next, link, ATOMIC_MOVE);
  }

  /** Deletes all but the one that is served and so many of the newest. */
  void prune(String environment, int kept) throws IOException {
    if (!Files.isDirectory(shelf(environment))) {
      return;
    }
    List<String> old;
    try (Stream<Path> all = Files.list(shelf(environment))) {
      old =
          all.map(path -> String.valueOf(path.getFileName()))
              .filter(name -> name.matches(NAME))
              .sorted(Comparator.comparing(Releases::step).reversed())
              .skip(kept)
              .filter(name -> !served(environment).equals(Optional.of(name)))
              .toList();
    }
    for (String name : old) {
      // Half a release must not keep its name.
      Path doomed = workshop.newBench();
      Files.move(shelf(environment).resolve(name), doomed.resolve(name), ATOMIC_MOVE);
      workshop.delete(doomed);
    }
  }

  private static long step(String name) {
    return Long.parseLong(name.substring(0, name.indexOf('-')));
  }
}
