package flyloft.hiera.model;

import flyloft.config.SettingException;
import flyloft.hiera.plugin.KeyModel;
import flyloft.http.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link KeyModel}s in a directory of jars, and on the class path. */
final class Plugins implements AutoCloseable {
  private static final String SETTING = "hiera.plugin-dir";

  private final URLClassLoader loader;
  private final Map<String, KeyModel> byName = new TreeMap<>();

  Plugins(Optional<Path> directory) {
    URL[] jars = directory.map(Plugins::jars).orElse(List.of()).toArray(URL[]::new);
    loader = new URLClassLoader("hiera-plugins", jars, KeyModel.class.getClassLoader());
    try {
      for (KeyModel plugin : ServiceLoader.load(KeyModel.class, loader)) {
        if (byName.put(plugin.name(), plugin) != null) {
          throw new ServiceConfigurationError("two are named " + plugin.name());
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      close();
      throw new SettingException(SETTING, "a plugin cannot be loaded: " + e.getMessage());
    }
  }

  private static List<URL> jars(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      List<URL> jars = new ArrayList<>();
      for (Path jar : files.filter(it -> it.toString().endsWith(".jar")).sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
      return jars;
    } catch (IOException e) {
      throw new SettingException(SETTING, "cannot list the directory " + directory);
    }
  }

  List<String> names() {
    return List.copyOf(byName.keySet());
  }

  Checker checker(String name) {
    KeyModel plugin = byName.get(name);
    if (plugin == null) {
      throw Problem.invalid(
          "There is no plugin '%.100s' in flyloft.%s here; there are %s"
              .formatted(name, SETTING, names()));
    }
    return (value, leeway) ->
        faults(plugin, value, leeway).stream()
            .filter(it -> !leeway.hides(value, it.path()))
            .filter(it -> !leeway.isAnyText(Violation.at(value, it.path())))
            .toList();
  }

  private static List<Violation> faults(KeyModel plugin, @Nullable Object value, Leeway leeway) {
    if (value == null) {
      return plugin.allowsNull()
          ? List.of()
          : List.of(new Violation(List.of(), "must not be null"));
    }
    try {
      return plugin.check(value, leeway.isPartial(value, 0)).stream()
          .map(fault -> new Violation(List.copyOf(fault.path()), fault.message()))
          .toList();
    } catch (RuntimeException | LinkageError e) {
      // A plugin may trip over what is not interpolated yet. The lookup will ask it again.
      return new Leeway(leeway.stored(), 0, leeway.knockout()).isUnsettled(value, 0)
          ? List.of()
          : List.of(new Violation(List.of(), "the plugin failed with " + e.getClass().getName()));
    }
  }

  @Override
  public void close() {
    try {
      loader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
