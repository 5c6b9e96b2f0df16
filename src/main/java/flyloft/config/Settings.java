package flyloft.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The {@code flyloft} block of the server's configuration, over {@code flyloft/defaults.conf}. Each
 * feature reads all its settings at start, switched on or not, so that a mistake shows at once.
 */
public final class Settings {
  private final Config config;

  private Settings(ConfigObject given) {
    Config defaults = ConfigFactory.parseResources(Settings.class, "/flyloft/defaults.conf");
    refuseUnknown("", given, defaults.root());
    config = given.toConfig().withFallback(defaults);
  }

  /** From the block as the host has parsed it: nested maps with string keys. */
  public static Settings of(Object block) {
    if (!(block instanceof Map<?, ?>)) {
      throw new SettingException("*", "flyloft must be a block, as in flyloft { ... }");
    }
    return new Settings((ConfigObject) ConfigValueFactory.fromAnyRef(block));
  }

  /** From the inside of the block, as HOCON. */
  public static Settings parse(String hocon) {
    return new Settings(ConfigFactory.parseString(hocon).resolve().root());
  }

  /** From the host's conf.d directory, or from one file. */
  public static Settings load(Path confd) throws IOException {
    Config all = ConfigFactory.empty();
    for (Path file : Directories.filesAt(confd, ".conf")) {
      // As the host does, put up with a comment that is not UTF-8.
      String text = new String(Files.readAllBytes(file), UTF_8);
      all = all.withFallback(ConfigFactory.parseString(text));
    }
    return of(all.resolve().root().unwrapped().getOrDefault("flyloft", Map.of()));
  }

  // An empty block among the defaults takes any names: its reader checks them.
  private static void refuseUnknown(String prefix, ConfigObject given, ConfigObject known) {
    for (Map.Entry<String, ConfigValue> entry : given.entrySet()) {
      String name = prefix + entry.getKey();
      ConfigValue standard = known.get(entry.getKey());
      if (standard == null) {
        throw new SettingException(
            name, "there is no such setting; beside it are " + new TreeSet<>(known.keySet()));
      }
      if (standard instanceof ConfigObject block) {
        if (!(entry.getValue() instanceof ConfigObject inner)) {
          throw new SettingException(name, "give a block with " + new TreeSet<>(block.keySet()));
        }
        if (!block.isEmpty()) {
          refuseUnknown(name + ".", inner, block);
        }
      }
    }
  }

  /** For a setting without a default. */
  public boolean has(String name) {
    return config.hasPath(name);
  }

  public boolean flag(String name) {
    return read(name, config::getBoolean, "true or false");
  }

  public String text(String name) {
    return read(name, config::getString, "a string");
  }

  public Optional<String> optionalText(String name) {
    return config.hasPath(name) ? Optional.of(text(name)) : Optional.empty();
  }

  public List<String> texts(String name) {
    return read(name, config::getStringList, "a list of strings");
  }

  public int number(String name, int least, int most) {
    String wanted = "a whole number from " + least + " to " + most;
    double value = read(name, config::getDouble, wanted);
    require(name, value >= least && value <= most && value == Math.rint(value), wanted);
    return (int) value;
  }

  /** A bare number is refused: HOCON would take it for milliseconds, and Puppet for seconds. */
  public Duration duration(String name) {
    String wanted = "a positive duration with a unit, such as 30s, 5m, 24h or 7d";
    Duration value = read(name, config::getDuration, wanted);
    require(name, value.toMillis() > 0 && !text(name).matches("[\\d.]+"), wanted);
    return value;
  }

  public long bytes(String name, long most) {
    String wanted = "a size such as 16MiB, from 1 to " + most + " bytes";
    long value = read(name, config::getBytes, wanted);
    require(name, value > 0 && value <= most, wanted);
    return value;
  }

  public Path path(String name) {
    Path value = Path.of(text(name));
    require(name, value.isAbsolute(), "an absolute path");
    return value;
  }

  public Optional<Path> optionalPath(String name) {
    return config.hasPath(name) ? Optional.of(path(name)) : Optional.empty();
  }

  /** A block of HTTP headers. */
  public Map<String, String> headers(String name) {
    Map<String, String> headers = new TreeMap<>();
    read(name, config::getObject, "a block")
        .unwrapped()
        .forEach(
            (header, value) -> {
              require(
                  name,
                  header.matches("[\\w-]+")
                      && value instanceof String text
                      && text.matches("[ -~]*"),
                  "each header's name a line of ASCII text");
              headers.put(header, value.toString());
            });
    return headers;
  }

  /** Reads a setting of any other shape. {@code wanted} completes the sentence "give ...". */
  public <T> T read(String name, String wanted, Function<Config, T> reader) {
    return read(name, unused -> reader.apply(config), wanted);
  }

  private <T> T read(String name, Function<String, T> reader, String wanted) {
    try {
      return reader.apply(name);
    } catch (ConfigException e) {
      throw new SettingException(name, "give " + wanted);
    }
  }

  private static void require(String name, boolean holds, String wanted) {
    if (!holds) {
      throw new SettingException(name, "give " + wanted);
    }
  }
}
