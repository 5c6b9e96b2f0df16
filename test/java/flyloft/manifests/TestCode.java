package flyloft.manifests;

import flyloft.config.Settings;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.SavedSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Environments in a test's data directory, where {@code new Manifests(settings)} finds them. */
public final class TestCode {
  public final PuppetSettings puppet;
  private final Path environments;

  public TestCode(Settings settings) {
    environments = settings.path("data-dir").resolve("environments");
    puppet =
        new PuppetSettings(
            Map.of(
                "environmentpath", environments.toString(),
                "environment", "production",
                "default_manifest", "./manifests",
                "environment_timeout", "0"),
            Set.of(),
            Map.of("node", "plain", "facts", "json"),
            Map.of(),
            "Puppet 7.23.0, jruby 9.3.9.0");
    write("production/manifests/site.pp", "");
    SavedSettings.write(settings, puppet);
  }

  /** The path is like {@code production/modules/ntp/manifests/init.pp}. */
  public TestCode write(String path, String text) {
    try {
      Files.createDirectories(environments.resolve(path).getParent());
      Files.writeString(environments.resolve(path), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }
}
