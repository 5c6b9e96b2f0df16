package flyloft.wiring;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigResolveOptions;
import flyloft.config.Directories;
import flyloft.config.Ownership;
import flyloft.config.Settings;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Flyloft's files in conf.d. The operator's settings are never edited, and none is repeated, as the
 * host refuses a setting that two files have.
 */
record OwnSettings(Layout layout, Plan plan) {
  private static final String MODE = "flyloft.catalog-cache.mode";
  private static final String OBSERVING =
      "# `puppetserver flyloft enable --mode serve` removes this file.\n" + MODE + ": observe\n";

  /** Writes the shipped flyloft.conf, unless the site has settings of its own. */
  void provide() throws IOException {
    Path file = layout.confd().resolve("flyloft.conf");
    if (Files.exists(file) || !filesWith("flyloft").isEmpty()) {
      requireDataDir();
      return;
    }
    String shipped =
        Snippets.read("conf.d/flyloft.conf")
            .replace(Layout.DEBIAN_DATA.toString(), layout.data().toString())
            .replace(Layout.DEBIAN_CONF.toString(), layout.conf().toString());
    plan.create(file, shipped, ownership());
    plan.note(
        "Flyloft will run its own Postgres, whose programs must be installed. To share a database,"
            + " set database.url in "
            + file
            + " before the restart.");
  }

  void setMode(Wiring.Mode mode) throws IOException {
    boolean observe = mode == Wiring.Mode.OBSERVE;
    List<Path> others = filesWith(MODE);
    if (others.isEmpty()) {
      if (observe && Files.exists(observeFile())) {
        plan.edit(observeFile(), text -> OBSERVING);
      } else if (observe) {
        plan.create(observeFile(), OBSERVING, ownership());
      } else if (Files.exists(observeFile())) {
        plan.remove(observeFile());
      }
    } else if (Files.exists(observeFile())
        || parse(others.get(0)).getString(MODE).equals("observe") != observe) {
      throw Problem.invalid(others.get(0) + " sets catalog-cache.mode. Take that line out first");
    }
  }

  private void requireDataDir() throws IOException {
    Path dataDir = Settings.load(layout.confd()).path("data-dir");
    if (!dataDir.startsWith(layout.data()) && !Files.isDirectory(layout.local(dataDir))) {
      throw Problem.invalid(
          "flyloft.data-dir is %s. Make it for the server's user, or set it to %s"
              .formatted(dataDir, layout.data().resolve("flyloft")));
    }
  }

  private Path observeFile() {
    return layout.confd().resolve("flyloft-observe.conf");
  }

  /** A password may be added later, so only the server's group reads it. */
  private Ownership ownership() throws IOException {
    Path data = layout.local(layout.data());
    if (!Files.isDirectory(data)) {
      throw Problem.invalid(data + " is missing. Puppet Server's package has it");
    }
    return Ownership.of(layout.confd()).withGroupOf(Ownership.of(data)).withMode("rw-r-----");
  }

  private List<Path> filesWith(String setting) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : Directories.list(layout.confd(), ".conf")) {
      if (!file.equals(observeFile()) && parse(file).hasPath(setting)) {
        found.add(file);
      }
    }
    return found;
  }

  private static Config parse(Path file) {
    return ConfigFactory.parseFile(
            file.toFile(), ConfigParseOptions.defaults().setAllowMissing(false))
        .resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true));
  }
}
