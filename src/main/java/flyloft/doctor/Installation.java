package flyloft.doctor;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Where a package of Puppet Server keeps things, as told by the place of its conf.d.
 *
 * @param services directories of {@code .cfg} files, or such files
 * @param hostJar empty where the layout is no package's
 * @param defaults the files that may set {@code TK_ARGS}
 * @param classPath a directory whose jars the launcher loads unasked
 */
record Installation(
    List<Path> services, Optional<Path> hostJar, List<Path> defaults, Optional<Path> classPath) {
  static final String ENABLE = "Run `puppetserver flyloft enable`, and restart Puppet Server.";

  static Installation around(Path given) {
    Path confd = given.toAbsolutePath().normalize();
    Path services = confd.resolveSibling("services.d");
    Path root = confd.resolve("../../../..").normalize();
    Path debianDefaults = root.resolve("etc/default/puppetserver");
    if (confd.endsWith("etc/puppet/puppetserver/conf.d")) {
      return new Installation(
          List.of(services),
          Optional.of(root.resolve("usr/share/puppetserver/puppetserver.jar")),
          List.of(debianDefaults),
          Optional.empty());
    }
    if (confd.endsWith("etc/puppetlabs/puppetserver/conf.d")) {
      Path server = root.resolve("opt/puppetlabs/server");
      return new Installation(
          List.of(services, server.resolve("apps/puppetserver/config/services.d")),
          Optional.of(server.resolve("apps/puppetserver/puppet-server-release.jar")),
          List.of(debianDefaults, root.resolve("etc/sysconfig/puppetserver")),
          Optional.of(server.resolve("data/puppetserver/jars")));
    }
    return new Installation(
        List.of(services, confd.resolveSibling("bootstrap.cfg")),
        Optional.empty(),
        List.of(),
        Optional.empty());
  }

  static CannotTell unknownLayout() {
    return new CannotTell("conf.d is not where Debian's or Puppet's packages keep it.");
  }
}
