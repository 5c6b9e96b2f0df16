package flyloft.deploy;

import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A repository that any user may read, as r10k is not root's. */
record GitRepo(Path dir) {
  static GitRepo in(Path dir) {
    Outcome.run("git", "init", "--quiet", "--initial-branch=main", dir.toString()).orThrow();
    GitRepo repo = new GitRepo(dir);
    repo.git("commit", "--allow-empty", "--message=Begin");
    return repo;
  }

  /** A directory for repositories and {@code deploy.dir}, which that user can reach. */
  static Path openDirectory() {
    try {
      Path dir = Files.createTempDirectory("flyloft-deploy");
      dir.toFile().setReadable(true, false);
      dir.toFile().setExecutable(true, false);
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> Outcome.run("rm", "-rf", dir.toString())));
      return dir;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds these files to a branch, which starts from main if it is new. Gives the commit. */
  String commit(String branch, String... pathsAndTexts) {
    boolean known = !git("branch", "--list", branch).isEmpty();
    git("checkout", "-B", branch, known ? branch : "main");
    try {
      for (int at = 0; at < pathsAndTexts.length; at += 2) {
        Path file = dir.resolve(pathsAndTexts[at]);
        Files.createDirectories(file.getParent());
        Files.writeString(file, pathsAndTexts[at + 1]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    git("add", "--all");
    git("commit", "--allow-empty", "--message=Change " + branch);
    String commit = git("rev-parse", "HEAD");
    git("checkout", "main");
    return commit;
  }

  String git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "-C", dir.toString()));
    command.addAll(List.of("-c", "user.name=Test", "-c", "user.email=test@example.test"));
    command.addAll(List.of(arguments));
    return Outcome.run(command, Map.of("GIT_CONFIG_GLOBAL", "/dev/null"))
        .orThrow()
        .output()
        .strip();
  }
}
