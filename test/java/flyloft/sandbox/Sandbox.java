package flyloft.sandbox;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One directory that {@code bin/demo} runs a stack in. Tests get theirs from {@link Sandboxes}. */
public final class Sandbox {
  /** The repository: Maven and bin/bench both run Java there. */
  public static final Path ROOT = Path.of("").toAbsolutePath();

  private final Path directory;
  private final Map<String, Identity> enrolled = new ConcurrentHashMap<>();

  public Sandbox(Path directory) {
    this.directory = directory.toAbsolutePath();
  }

  public Path directory() {
    return directory;
  }

  /** Runs {@code bin/demo COMMAND --dir D ARGUMENTS} with extra environment variables. */
  public Outcome demo(Map<String, String> variables, String command, String... arguments) {
    List<String> line = new ArrayList<>();
    line.addAll(List.of(ROOT.resolve("bin/demo").toString(), command));
    line.addAll(List.of("--dir", directory.toString()));
    line.addAll(List.of(arguments));
    Map<String, String> environment = new HashMap<>(variables);
    // The jar under test is built, and must not be rebuilt halfway through a run.
    environment.put("FLYLOFT_PLUGINS", ROOT.resolve("target/plugins").toString());
    return Outcome.run(line, environment);
  }

  public Outcome demo(String command, String... arguments) {
    return demo(Map.of(), command, arguments);
  }

  /** Starts what is not running. With no options, the last start's apply. */
  public void start(String... options) {
    demo("start", options).orThrow();
  }

  public void reload() {
    demo("reload").orThrow();
  }

  public void stop() {
    demo("stop").orThrow();
  }

  /** One real agent run. Its status is 0 or 2 on success, 4 or 6 if resources failed, else 1. */
  public Outcome agent(String certname, String... options) {
    return agent(certname, Map.of(), options);
  }

  /** A run in which the given top-level facts are added or replaced. */
  public Outcome agent(String certname, Map<String, String> facts, String... options) {
    Map<String, String> variables = new HashMap<>();
    facts.forEach((name, value) -> variables.put("FACTER_" + name, value));
    List<String> arguments = new ArrayList<>(List.of(certname));
    arguments.addAll(List.of(options));
    return demo(variables, "agent", arguments.toArray(String[]::new));
  }

  /** The agent's confdir, which holds its {@code ssl} and {@code var} directories. */
  public Path agentDirectory(String certname) {
    return directory.resolve("agents").resolve(certname);
  }

  /** Runs {@code puppetserver ARGUMENTS}. */
  public Outcome cli(String... arguments) {
    return demo("cli", arguments);
  }

  /** A variable of {@code D/env}, such as {@code DATABASE_URL}. */
  public String env(String name) {
    for (String line : Outcome.read(directory.resolve("env")).lines().toList()) {
      if (line.startsWith(name + "=")) {
        return line.substring(name.length() + 1).replaceAll("^'|'$", "");
      }
    }
    throw new IllegalArgumentException(directory + "/env does not set " + name);
  }

  public URI serverUrl(int number) {
    return URI.create(env(number == 1 ? "SERVER_URL" : "SERVER" + number + "_URL"));
  }

  /** The production environment. Its siblings are the other environments. */
  public Path production() {
    return Path.of(env("ENV_DIR"));
  }

  /** Writes a file of an environment, making the environment too if it is new. */
  public Path writeCode(String environment, String path, String content) {
    Path file = production().resolveSibling(environment).resolve(path);
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Caller anonymous() {
    String authorities = Outcome.read(Path.of(env("CA_CERT")));
    return Caller.anonymous(serverUrl(1), Identity.certificates(authorities));
  }

  public Caller admin() {
    return anonymous().as(Identity.read(Path.of(env("ADMIN_CERT")), Path.of(env("ADMIN_KEY"))));
  }

  /** Calls as a node: with the real agent's certificate if it has run, or else a new one. */
  public Caller node(String certname) {
    Path ssl = agentDirectory(certname).resolve("ssl");
    Path certificate = ssl.resolve("certs/" + certname + ".pem");
    if (Files.exists(certificate)) {
      return anonymous()
          .as(Identity.read(certificate, ssl.resolve("private_keys/" + certname + ".pem")));
    }
    return anonymous()
        .as(
            enrolled.computeIfAbsent(
                certname, name -> Identity.enrol(anonymous(), name, Identity.newRsaKeys(2048))));
  }

  /** How often the first server has lent a JRuby, by its own counter. */
  public long borrows() {
    return anonymous()
        .get("/status/v1/services/jruby-metrics?level=debug")
        .orThrow()
        .json()
        .requiredAt("/status/experimental/metrics/borrow-count")
        .asLong();
  }

  /** The {@code X-Flyloft-Cache} of the first server's latest catalog for that node. */
  public String lastCacheVerdict(String certname) {
    return log("server1-access")
        .lines()
        .filter(line -> line.contains("/puppet/v3/catalog/" + certname + "?"))
        .reduce((earlier, later) -> later)
        .map(line -> line.replaceFirst(".*\"([^\"]*)\"$", "$1"))
        .orElseThrow(() -> new IllegalStateException(certname + " has asked for no catalog"));
  }

  /** The log of {@code server1}, {@code server1-access}, {@code puppetdb} and so on. */
  public String log(String name) {
    return Outcome.read(directory.resolve("logs/" + name + ".log"));
  }

  /** The process {@code server1}, {@code postgres} or {@code puppetdb}, if it is running. */
  public Optional<ProcessHandle> process(String name) {
    Path file = directory.resolve("pids/" + name + ".pid");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    return ProcessHandle.of(Long.parseLong(Outcome.read(file).strip())).filter(this::isOurs);
  }

  /** Sends a signal that ends the process, such as KILL, and waits. {@link #start} revives it. */
  public void end(String name, String signal) {
    ProcessHandle process =
        process(name).orElseThrow(() -> new IllegalStateException(name + " is not running"));
    Outcome.run("sh", "-c", "kill -s " + signal + " " + process.pid()).orThrow();
    await().atMost(Duration.ofMinutes(1)).until(() -> !isOurs(process));
  }

  private boolean isOurs(ProcessHandle process) {
    try {
      return Outcome.read(Path.of("/proc/" + process.pid() + "/cmdline")).contains(directory + "/");
    } catch (UncheckedIOException gone) {
      return false;
    }
  }
}
