package flyloft.code;

import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A directory with Puppet's codedir at {@code code}, and short ways to change it. */
public record CodeDir(Path base) {
  public static final String PRODUCTION = "code/environments/production/";
  public static final String PUPPET_7 = "Puppet 7.23.0, jruby 9.3.9.0";
  public static final String PUPPET_8 = "Puppet 8.10.0, jruby 9.4.8.0";

  /** Puppet's defaults, with further names and values in turn. */
  public PuppetSettings settings(String runtime, String... more) {
    Map<String, String> values = new HashMap<>();
    values.put("codedir", path("code").toString());
    values.put("environmentpath", path("code/environments").toString());
    values.put("basemodulepath", path("code/modules").toString());
    values.put("fileserverconfig", path("fileserver.conf").toString());
    values.put("default_manifest", "./manifests");
    values.put("digest_algorithm", "sha256");
    values.put("environment", "production");
    values.put("environment_timeout", "0");
    values.put("preferred_serialization_format", "json");
    values.put("strict", runtime.equals(PUPPET_7) ? "warning" : "error");
    for (int i = 0; i < more.length; i += 2) {
      values.put(more[i], more[i + 1]);
    }
    Map<String, String> termini =
        Map.of("file_content", "file_server", "file_metadata", "file_server");
    return new PuppetSettings(values, Set.of(), termini, Map.of(), runtime);
  }

  public Path path(String name) {
    return base.resolve(name);
  }

  public Path directory(String name) {
    return attempt(() -> Files.createDirectories(path(name)));
  }

  public Path write(String name, String content) {
    return attempt(() -> Files.writeString(withParent(name), content));
  }

  /** Replaces an existing link in one step, as deploy tools do. */
  public Path link(String name, String target) {
    attempt(() -> Files.createSymbolicLink(withParent("new-link"), Path.of(target)));
    return move("new-link", name);
  }

  public Path move(String from, String to) {
    return attempt(() -> Files.move(path(from), withParent(to), StandardCopyOption.ATOMIC_MOVE));
  }

  public Path chmod(String name, int mode) {
    return attempt(() -> Files.setAttribute(path(name), "unix:mode", mode));
  }

  public void delete(String name) {
    attempt(
        () -> {
          try (var paths = Files.walk(path(name))) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
              Files.delete(path);
            }
          }
          return base;
        });
  }

  private Path withParent(String name) throws IOException {
    Files.createDirectories(path(name).getParent());
    return path(name);
  }

  private interface Change {
    Path make() throws IOException;
  }

  private static Path attempt(Change change) {
    try {
      return change.make();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
