package flyloft.doctor;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import flyloft.config.Directories;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The server's conf.d, read as far as it can be, with the mistakes in it. */
public final class Configuration {
  private static final ConfigParseOptions HOCON =
      ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF).setAllowMissing(false);

  private final List<String> mistakes = new ArrayList<>();
  private final Map<String, Path> setIn = new HashMap<>();
  private final Set<String> refusedBlocks = new HashSet<>();
  private final Settings settings;
  private Config all = ConfigFactory.empty();
  private boolean whole = true;

  /** From the directory, or from one file of any name. */
  public Configuration(Path confd) {
    try {
      for (Path file : Directories.filesAt(confd, ".conf")) {
        add(file);
      }
    } catch (IOException e) {
      unread(Disk.complaint(e));
    }
    settings = acceptedBlocks();
    mistakes.addAll(SettingBlocks.mistakes(settings));
  }

  private void add(Path file) {
    try {
      // The library does not say why it cannot open a file.
      Files.newInputStream(file).close();
      Config own = ConfigFactory.parseFile(file.toFile(), HOCON).resolve();
      for (String name : own.entrySet().stream().map(Map.Entry::getKey).sorted().toList()) {
        Path other = setIn.put(name, file);
        if (other != null) {
          mistakes.add("%s is set in both %s and %s".formatted(name, other, file));
        }
      }
      all = all.withFallback(own);
    } catch (IOException e) {
      unread(Disk.complaint(e));
    } catch (ConfigException.UnresolvedSubstitution e) {
      unread(place(file, e) + " names a variable that is not set here");
    } catch (ConfigException e) {
      // Its message quotes the text, which may be a password.
      unread(place(file, e) + " is not valid HOCON: look for a missing quote or bracket");
    }
  }

  private static String place(Path file, ConfigException failure) {
    ConfigOrigin origin = failure.origin();
    return origin == null || origin.filename() == null || origin.lineNumber() < 1
        ? file.toString()
        : "Line " + origin.lineNumber() + " of " + origin.filename();
  }

  private void unread(String mistake) {
    mistakes.add(mistake);
    whole = false;
  }

  // Block by block, so that an unknown name in one does not hide the others.
  private Settings acceptedBlocks() {
    Object given = all.root().unwrapped().getOrDefault("flyloft", Map.of());
    Map<String, Object> accepted = new TreeMap<>();
    if (given instanceof Map<?, ?> blocks) {
      blocks.forEach((name, block) -> accepted.put(name.toString(), block));
    } else {
      unread("flyloft must be a block, as in flyloft { ... }");
    }
    for (String name : List.copyOf(accepted.keySet())) {
      Map<String, Object> alone = new HashMap<>(accepted);
      alone.keySet().retainAll(Set.of(name));
      try {
        Settings.of(alone);
      } catch (SettingException mistake) {
        mistakes.add(String.valueOf(mistake.getMessage()));
        refusedBlocks.add(name);
        accepted.remove(name);
      }
    }
    return Settings.of(accepted);
  }

  /** Each of them would stop a start. */
  public List<String> mistakes() {
    return List.copyOf(mistakes);
  }

  /** Puppet Server's settings too. */
  Config host() {
    if (!whole) {
      throw CannotTell.untilPassed("settings");
    }
    return all;
  }

  /** For a check that would mislead if defaults stood in for these blocks. */
  Settings settings(String... needed) {
    if (!whole || List.of(needed).stream().anyMatch(refusedBlocks::contains)) {
      throw CannotTell.untilPassed("settings");
    }
    return settings;
  }
}
