package flyloft.deploy;

import com.sun.security.auth.module.UnixSystem;
import flyloft.config.PrivateFiles;
import flyloft.config.SettingException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** {@code deploy.dir}, and how programs run in it: never as root, and in a clean environment. */
final class Workshop {
  /** Whoever controls a repository runs Ruby here anyway, so its owner need not be this user. */
  private static final String GIT_CONFIG =
      """
      [safe]
        directory = *
      [gc]
        autoDetach = false
      """;

  private static final String INHERITED = "path|(https?|no)_proxy|ssl_cert_(file|dir)";
  private static final Duration CHORE = Duration.ofMinutes(5);

  private final DeploySettings settings;

  /** Empty unless this process is root's. */
  private final Optional<String> user;

  private final List<String> asUser = new ArrayList<>();

  Workshop(DeploySettings settings) {
    this.settings = settings;
    boolean root = new UnixSystem().getUid() == 0;
    user = root ? Optional.of(settings.user().orElse("root")) : Optional.empty();
    user.ifPresent(
        name -> {
          if (!id("-u", name).matches("[1-9]\\d*")) {
            throw new SettingException(
                "deploy.user", "this server runs as root, so give another user that exists");
          }
          asUser.addAll(List.of("setpriv", "--reuid", name, "--regid", id("-g", name)));
          asUser.addAll(List.of("--clear-groups", "--no-new-privs"));
        });
  }

  private static String id(String which, String name) {
    try {
      Process id = new ProcessBuilder("id", which, "--", name).start();
      return id.inputReader().lines().findFirst().orElse("");
    } catch (IOException e) {
      throw new SettingException("deploy.user", "cannot look it up: " + e.getMessage());
    }
  }

  Path resolve(String name) {
    return settings.dir().resolve(name);
  }

  /** A new directory for one piece of work. */
  Path newBench() throws IOException {
    own(Files.createDirectories(settings.dir()));
    write(resolve(".gitconfig"), GIT_CONFIG);
    return own(Files.createTempDirectory(own(Files.createDirectories(resolve("work"))), ""));
  }

  /** For the programs' eyes only. */
  Path write(Path file, String text) throws IOException {
    PrivateFiles.write(file, text);
    return own(file);
  }

  private Path own(Path path) throws IOException {
    if (user.isPresent()) {
      Files.setOwner(
          path,
          path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user.get()));
    }
    return path;
  }

  /** What cannot be deleted stays. */
  void delete(Path tree) throws IOException {
    run(List.of("rm", "-rf", "--", tree.toString()), CHORE, Path.of("/dev/null"));
  }

  /**
   * Gives the exit status. At the limit, timeout(1) ends the whole process group, even if this
   * process has died meanwhile.
   *
   * @param output a file, as a pipe would stay open for as long as any child of the program
   */
  int run(List<String> command, Duration limit, Path output) throws IOException {
    List<String> whole = new ArrayList<>(asUser);
    whole.addAll(List.of("timeout", "--kill-after=5", "" + Math.max(1, limit.toMillis()) / 1e3));
    whole.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(whole)
            .directory(new File("/"))
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> !name.toLowerCase(Locale.ROOT).matches(INHERITED));
    environment.put("HOME", settings.dir().toString());
    environment.put("LANG", "C.UTF-8");
    environment.put("GIT_TERMINAL_PROMPT", "0");
    environment.put("GIT_SSH_COMMAND", ssh());
    return await(builder.start());
  }

  private static int await(Process process) {
    try {
      return process.waitFor();
    } catch (InterruptedException stopping) {
      process.destroy();
      process.onExit().completeOnTimeout(process, 6, TimeUnit.SECONDS).join();
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  // No other configuration, key or list of hosts on the machine has a say.
  private String ssh() {
    return "ssh -F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=yes -o UpdateHostKeys=no"
        + " -o CheckHostIP=no -o GlobalKnownHostsFile=/dev/null -o IdentitiesOnly=yes"
        + " -o ConnectTimeout=30 -o ServerAliveInterval=30"
        + (" -o UserKnownHostsFile="
            + settings.knownHostsFile().map(Path::toString).orElse("/dev/null"))
        + (" -o IdentityFile=" + settings.keyFile().map(Path::toString).orElse("none"));
  }
}
