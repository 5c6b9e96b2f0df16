package flyloft.files;

import flyloft.code.Stat;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The mounts by name. An edit of fileserver.conf holds for the next request. As in Puppet, a file
 * that is broken or gone leaves the mounts as they were.
 */
final class Mounts {
  private static final Logger LOG = LoggerFactory.getLogger(Mounts.class);

  /** The stat is null when it cannot tell whether the file has changed since. */
  private record Reading(@Nullable Stat stat, Map<String, DirectoryMount> mounts) {}

  private final Path file;
  private final Map<String, Mount> fixed;
  private final Mount pluginfacts;
  private volatile Reading latest = new Reading(null, Map.of());

  Mounts(PuppetSettings puppet) {
    Path codedir = puppet.path("codedir");
    file = puppet.path("fileserverconfig");
    pluginfacts = new MergedMount("facts.d", codedir);
    fixed =
        Map.of(
            "modules", new ModuleMount("files"),
            "scripts", new ModuleMount("scripts"),
            "tasks", new ModuleMount("tasks"),
            "plugins", new MergedMount("lib", codedir),
            "locales", new MergedMount("locales", codedir));
  }

  Optional<Mount> named(String name) {
    return Optional.ofNullable(fixed.get(name))
        .or(() -> Optional.ofNullable(configured().get(name)))
        .or(() -> name.equals("pluginfacts") ? Optional.of(pluginfacts) : Optional.empty());
  }

  private Map<String, DirectoryMount> configured() {
    // Most servers have no such file, and a stat that fails costs an exception.
    Stat stat = Files.exists(file) ? Stat.of(file).orElse(null) : null;
    Reading known = latest;
    return stat == null || stat.equals(known.stat()) ? known.mounts() : reread(stat);
  }

  private synchronized Map<String, DirectoryMount> reread(Stat stat) {
    if (!stat.equals(latest.stat())) {
      Stat settled = stat.isSettled() ? stat : null;
      Map<String, DirectoryMount> mounts = latest.mounts();
      try {
        FileserverConf conf = FileserverConf.parse(Files.readAllBytes(file));
        conf.warnings().forEach(warning -> LOG.warn("{}: {}", file, warning));
        mounts = conf.mounts();
      } catch (FileserverConf.Refused e) {
        LOG.error("{} is not used, and the mounts stay as they were: {}", file, e.getMessage());
      } catch (IOException e) {
        LOG.error("{} cannot be read, and the mounts stay as they were: {}", file, e.toString());
      }
      latest = new Reading(settled, mounts);
    }
    return latest.mounts();
  }
}
