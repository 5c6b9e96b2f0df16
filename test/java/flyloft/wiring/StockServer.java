package flyloft.wiring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import flyloft.cli.TestCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of a small stock server with PuppetDB, under a directory. */
record StockServer(Path root, String conf, String puppet) {
  static final String AUTH =
      """
      # Our rules: [ see the wiki ]
      authorization: {
          version: 1
          rules: [ # the first match wins
              { match-request: { path: "/", type: path }, deny: "*", sort-order: 999, name: "deny" }
          ]
      }
      """;
  static final String CA = "# Our CA\n" + ServiceList.STOCK_CA + "\n";
  static final String PUPPET =
      """
      [server]
      # For the dashboard
      reports = puppetdb, http
      storeconfigs = true
      storeconfigs_backend = puppetdb
      [user]
      storeconfigs = true
      """;
  static final String ROUTES = "---\nserver:\n  facts:\n    terminus: puppetdb\n    cache: json\n";

  static StockServer debian(Path root) throws IOException {
    StockServer server = new StockServer(root, "etc/puppet/puppetserver/", "etc/puppet/");
    server.write("etc/default/puppetserver", "JAVA_ARGS=\"-Xmx1g\"\nTK_ARGS=\"\"\n");
    return server.fill("var/lib/puppetserver");
  }

  static StockServer opt(Path root) throws IOException {
    return new StockServer(root, "etc/puppetlabs/puppetserver/", "etc/puppetlabs/puppet/")
        .fill("opt/puppetlabs/server/data/puppetserver/jars");
  }

  private StockServer fill(String data) throws IOException {
    Files.createDirectories(root.resolve(data));
    write("usr/share/flyloft/flyloft.jar", "");
    write("usr/share/flyloft/corretto-crypto-provider.jar", "");
    write(conf + "conf.d/auth.conf", AUTH);
    write(conf + "services.d/ca.cfg", CA);
    write(puppet + "puppet.conf", PUPPET);
    write(puppet + "routes.yaml", ROUTES);
    return this;
  }

  Path confd() {
    return root.resolve(conf + "conf.d");
  }

  Path write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    return Files.writeString(root.resolve(file), text, ISO_8859_1);
  }

  String read(String file) throws IOException {
    return Files.readString(root.resolve(file), ISO_8859_1);
  }

  /** The exit status, and then all that was printed. */
  String run(String line) {
    return TestCommands.run(
        Stream.concat(Stream.of(line.split(" ")), Stream.of("--config", confd().toString()))
            .toArray(String[]::new));
  }

  /** Every file's owners, mode and content. */
  Map<String, String> files() throws IOException {
    Map<String, String> all = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(it -> !Files.isDirectory(it)).toList()) {
        all.put(
            root.relativize(file).toString(),
            Files.isSymbolicLink(file) ? "-> " + Files.readSymbolicLink(file) : describe(file));
      }
    }
    return all;
  }

  /** Without the backups and settings, which stay after {@code disable}. */
  Map<String, String> stockFiles() throws IOException {
    Map<String, String> all = files();
    all.keySet().removeIf(name -> name.matches(".*\\.bak(/.*)?|.*/flyloft(-observe)?\\.conf"));
    return all;
  }

  private static String describe(Path file) throws IOException {
    PosixFileAttributes has = Files.readAttributes(file, PosixFileAttributes.class);
    return "%s:%s %s %s"
        .formatted(
            has.owner(),
            has.group(),
            PosixFilePermissions.toString(has.permissions()),
            Files.readString(file, ISO_8859_1));
  }
}
