package flyloft.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import flyloft.config.Ownership;
import flyloft.config.SettingException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the machine's Postgres programs, and runs them as a user other than root. */
final class PostgresPrograms {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresPrograms.class);

  record Result(int exitCode, String output) {}

  private final Path binDir;
  private final List<String> asOwner = new ArrayList<>();

  /** {@code cluster} must exist, and be no link. */
  PostgresPrograms(Optional<Path> configured, Path cluster) throws IOException {
    binDir = find(configured, cluster);
    if (Ownership.runsAsRoot()) {
      dropRoot(cluster);
    }
  }

  /** Takes the version that made {@code cluster}, or else the newest. */
  static Path find(Optional<Path> configured, Path cluster) throws IOException {
    Path versionFile = cluster.resolve("PG_VERSION");
    String version = Files.exists(versionFile) ? Files.readString(versionFile).strip() : "";
    return configured.map(List::of).orElse(candidates(version)).stream()
        .filter(dir -> Files.isExecutable(dir.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () ->
                new SettingException(
                    "database.managed.bin-dir",
                    "found no initdb. Install Postgres (apt-get install postgresql), name its"
                        + " bin directory here, or set flyloft.database.url"));
  }

  static List<Path> candidates(String version) throws IOException {
    List<Path> dirs = new ArrayList<>();
    for (String major : version.isEmpty() ? majorsNewestFirst() : List.of(version)) {
      dirs.add(Path.of("/usr/lib/postgresql", major, "bin"));
      dirs.add(Path.of("/usr/pgsql-" + major, "bin"));
    }
    for (String dir : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)) {
      dirs.add(Path.of(dir));
    }
    return dirs;
  }

  private static List<String> majorsNewestFirst() throws IOException {
    List<String> majors = new ArrayList<>();
    for (Path parent : List.of(Path.of("/usr/lib/postgresql"), Path.of("/usr"))) {
      try (Stream<Path> dirs = Files.isDirectory(parent) ? Files.list(parent) : Stream.empty()) {
        dirs.map(dir -> dir.getFileName().toString().replace("pgsql-", ""))
            .filter(name -> name.matches("\\d\\d"))
            .forEach(majors::add);
      }
    }
    majors.sort(Comparator.reverseOrder());
    return majors;
  }

  private void dropRoot(Path cluster) throws IOException {
    // A command that root runs must leave the server's own cluster with the server's user.
    String user = Files.getOwner(cluster).getName();
    if (user.equals("root")) {
      user = execute(List.of("id", "postgres"), "").exitCode() == 0 ? "postgres" : "nobody";
    }
    String group = execute(List.of("id", "-g", user), "").output().strip();
    UserPrincipal owner =
        cluster.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user);
    Files.getFileAttributeView(cluster, FileOwnerAttributeView.class, NOFOLLOW_LINKS)
        .setOwner(owner);
    asOwner.addAll(List.of("setpriv", "--reuid", user, "--regid", group, "--clear-groups"));
    if (execute(command("test", "-x", cluster.toString()), "").exitCode() != 0) {
      LOG.warn("{} cannot reach {}, so Postgres may pass closed directories", user, cluster);
      asOwner.addAll(List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"));
    }
  }

  Result run(String program, String input, String... arguments) throws IOException {
    return execute(command(binDir.resolve(program).toString(), arguments), input);
  }

  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>(asOwner);
    command.add(program);
    command.addAll(List.of(arguments));
    return command;
  }

  private static Result execute(List<String> command, String input) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    try (var stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.onExit().join().exitValue(), output);
  }
}
