package flyloft.wiring;

import flyloft.http.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * Where Puppet Server's package keeps things, as in the module's {@code flyloft::paths}.
 *
 * @param root {@code /}, unless the files are those of an image or a copy
 * @param conf the parent of conf.d and services.d, as the server sees it
 * @param classPath a directory whose jars the server loads. Debian's package has none.
 */
public record Layout(Path root, Path conf, Path puppetConf, Path data, Optional<Path> classPath) {
  static final Path JARS = Path.of("/usr/share/flyloft");
  static final Path DEBIAN_CONF = Path.of("/etc/puppet/puppetserver");
  static final Path DEBIAN_DATA = Path.of("/var/lib/puppetserver");
  private static final Path OPT_CONF = Path.of("/etc/puppetlabs/puppetserver");
  private static final Path OPT_DATA = Path.of("/opt/puppetlabs/server/data/puppetserver");

  /** Tells the layout by the path of its conf.d. */
  public static Layout of(Path confd) {
    String given = confd.toAbsolutePath().normalize().toString();
    String debian = DEBIAN_CONF + "/conf.d";
    String opt = OPT_CONF + "/conf.d";
    Layout layout;
    if (given.endsWith(debian)) {
      layout =
          new Layout(
              rootOf(given, debian),
              DEBIAN_CONF,
              Path.of("/etc/puppet"),
              DEBIAN_DATA,
              Optional.empty());
    } else if (given.endsWith(opt)) {
      layout =
          new Layout(
              rootOf(given, opt),
              OPT_CONF,
              Path.of("/etc/puppetlabs/puppet"),
              OPT_DATA,
              Optional.of(OPT_DATA.resolve("jars")));
    } else {
      throw Problem.invalid(
          "%s is neither %s nor %s. Follow the steps in docs/configuration.md by hand"
              .formatted(given, debian, opt));
    }
    if (!Files.isDirectory(layout.confd()) || !Files.isDirectory(layout.servicesd())) {
      throw Problem.invalid(
          "Cannot find %s and %s. Install Puppet Server first, and run this as root"
              .formatted(layout.confd(), layout.servicesd()));
    }
    return layout;
  }

  private static Path rootOf(String path, String ending) {
    return Path.of(path.substring(0, path.length() - ending.length()) + "/");
  }

  /** Where this process finds what the server knows by that absolute path. */
  Path local(Path path) {
    return root.resolve(Objects.requireNonNull(path.getRoot()).relativize(path));
  }

  Path confd() {
    return local(conf.resolve("conf.d"));
  }

  Path servicesd() {
    return local(conf.resolve("services.d"));
  }

  Path defaults() {
    return local(Path.of("/etc/default/puppetserver"));
  }

  Path puppetFile(String name) {
    return local(puppetConf.resolve(name));
  }
}
