package flyloft.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigRenderOptions;
import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Debian's layout in a scratch directory, wired with the files that Flyloft ships. */
final class Machine {
  /** Any but the warning that the tests' Postgres earns. */
  static final String TROUBLE = "failure |warning (?!database: fsync is off)";

  static final Path SHIPPED = Path.of("puppetserver-config");
  static final String CONF = "etc/puppet/puppetserver/";
  static final String HOST_JAR = "usr/share/puppetserver/puppetserver.jar";
  static final String DENY_ALL =
      """
      { match-request: { path: "/", type: path }, deny: "*", sort-order: 999, name: "deny all" }
      """;

  final Path root;
  final Path data;
  Path confd;
  Duration clockAhead = Duration.ZERO;

  Machine(Path root) throws IOException {
    this.root = root;
    data = root.resolve("data");
    confd = root.resolve(CONF + "conf.d");
    hostJar(HOST_JAR, "7.9.5", "wrap-middleware");
    flyloftJar("usr/share/flyloft/flyloft.jar");
    write("etc/default/puppetserver", "TK_ARGS=\"--plugins " + root + "/usr/share/flyloft\"\n");
    for (String file : List.of("services.d/flyloft.cfg", "services.d/ca.cfg")) {
      write(CONF + file, Files.readString(SHIPPED.resolve(file)));
    }
    write(
        CONF + "conf.d/puppetserver.conf",
        "jruby-puppet.server-conf-dir: \"" + root + "/etc/puppet\"");
    rules(shippedRules() + DENY_ALL);
    settings("");
  }

  static String shippedRules() throws IOException {
    return Files.readString(SHIPPED.resolve("auth-rules.conf"));
  }

  Path write(String path, String text) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    return Files.writeString(file, text);
  }

  void rules(String rules) throws IOException {
    write(CONF + "conf.d/auth.conf", "authorization.rules: [\n" + rules + "]");
  }

  /** The inside of the flyloft block. The small spool fits any disk. */
  void settings(String hocon) throws IOException {
    write(
        CONF + "conf.d/flyloft.conf",
        "flyloft {\ndata-dir: \"%s\"\ninventory.spool-size: 1000\n%s\n}".formatted(data, hocon));
  }

  /** Takes the database of these settings, and then {@code hocon}. */
  void database(Settings settings, String hocon) throws IOException {
    String block =
        settings.read(
            "database",
            "a block",
            all -> all.getObject("database").render(ConfigRenderOptions.concise()));
    settings("database: " + block + "\n" + hocon);
  }

  Settings loaded() throws IOException {
    return Settings.load(confd);
  }

  void hostJar(String path, String version, String function) throws IOException {
    jar(
        path,
        Map.of(
            "META-INF/maven/puppetlabs/puppetserver/pom.properties",
            "version=" + version,
            "puppetlabs/services/master/master_core.clj",
            "(defn " + function + " [])"));
  }

  void flyloftJar(String path) throws IOException {
    jar(path, Map.of("flyloft/service.clj", ""));
  }

  private void jar(String path, Map<String, String> entries) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(write(path, "")))) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
  }

  /** A line for each finding, such as {@code ok host: Puppet Server 7.9.5.} */
  String examine() {
    return Doctor.examine(confd, Clock.offset(Clock.systemUTC(), clockAhead)).stream()
        .map(
            it -> "%s %s: %s %s".formatted(it.result().label(), it.check(), it.message(), it.fix()))
        .collect(Collectors.joining("\n"));
  }

  /** Only the lines of one check. */
  String examine(String check) {
    return examine()
        .lines()
        .filter(line -> line.matches("\\w+ " + check + ": .*"))
        .collect(Collectors.joining("\n"));
  }
}
