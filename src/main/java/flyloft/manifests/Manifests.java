package flyloft.manifests;

import flyloft.code.Environments;
import flyloft.config.Settings;
import flyloft.http.Problem;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.SavedSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The code on this machine's disk, in a server or in a command. */
public final class Manifests {
  private final Supplier<PuppetSettings> puppet;
  private final Function<String, Optional<EnvironmentClasses>> finder;

  /** For a server. */
  public Manifests(PuppetSettings puppet, Environments environments) {
    this.puppet = () -> puppet;
    finder = name -> find(environments, name);
  }

  /** For a command. It looks where the server last did, which need not be running. */
  public Manifests(Settings settings) {
    puppet =
        () ->
            SavedSettings.read(settings)
                .orElseThrow(
                    () ->
                        new Problem(
                            409, "Flyloft has not run here yet, so it cannot find Puppet's code"));
    finder =
        name -> {
          try (Environments environments = new Environments(puppet.get())) {
            return find(environments, name);
          }
        };
  }

  private static Optional<EnvironmentClasses> find(Environments environments, String name) {
    return environments
        .snapshot(name)
        .map(code -> new EnvironmentClasses(code.modules(), code.manifest()));
  }

  /** As the disk has it now. Empty if there is none, or if Flyloft cannot follow its layout. */
  public Optional<EnvironmentClasses> environment(String name) {
    return finder.apply(name);
  }

  /** The environments on the disk, sorted. */
  public List<String> environmentNames() {
    return Environments.names(puppet.get());
  }

  /** Puppet's {@code environment} setting on the server. */
  public String defaultEnvironment() {
    return puppet.get().get("environment");
  }
}
