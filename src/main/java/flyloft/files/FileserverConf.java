package flyloft.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of fileserver.conf, which accepts and refuses just what Puppet's does. */
final class FileserverConf {
  private static final int RUBY = Pattern.UNIX_LINES;
  private static final Pattern NOTHING = Pattern.compile("\\s*(#.*)?", RUBY);
  private static final Pattern SECTION = Pattern.compile("\\[([-\\w]+)]");
  private static final Pattern SETTING = Pattern.compile("\\s*(\\w+)\\s+(.[^#]*)(#.*)?", RUBY);
  private static final Pattern OUTER_SPACE = Pattern.compile("\\A\\s+|(?<!\\s)\\s+\\z");

  /** A section may name these, but cannot move them. Puppet leaves pluginfacts off this list. */
  private static final Set<String> FIXED =
      Set.of("modules", "plugins", "scripts", "tasks", "locales");

  /** The file as a whole is unusable. */
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1L;

    Refused(String message) {
      super(message, null, false, false);
    }
  }

  private final Set<String> declared = new LinkedHashSet<>();
  private final Map<String, DirectoryMount> mounts = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable String section;
  private int lineNumber;

  private FileserverConf() {}

  static FileserverConf parse(byte[] content) throws Refused {
    FileserverConf conf = new FileserverConf();
    for (String line : text(content).split("\n")) {
      conf.lineNumber++;
      conf.read(line);
    }
    for (String name : conf.declared) {
      if (!FIXED.contains(name) && !conf.mounts.containsKey(name)) {
        throw new Refused("[" + name + "] has no path");
      }
    }
    conf.mounts.keySet().retainAll(conf.declared);
    return conf;
  }

  Map<String, DirectoryMount> mounts() {
    return mounts;
  }

  /** What was ignored, and why. */
  List<String> warnings() {
    return warnings;
  }

  private void read(String line) throws Refused {
    if (NOTHING.matcher(line).matches()) {
      return;
    }
    Matcher heading = SECTION.matcher(line);
    Matcher setting = SETTING.matcher(line);
    if (heading.find()) {
      section = heading.group(1);
      if (!declared.add(section)) {
        throw new Refused(atLine("declares [" + section + "] again"));
      }
      mounts.remove(section);
    } else if (setting.matches()) {
      set(setting.group(1), OUTER_SPACE.matcher(setting.group(2)).replaceAll(""));
    } else {
      throw new Refused(atLine("is neither '[mount]' nor 'path DIRECTORY'"));
    }
  }

  private void set(String name, String value) throws Refused {
    if (value.startsWith("=")) {
      throw new Refused(atLine("has an '=': write '" + name + " VALUE'"));
    }
    switch (name) {
      case "path" -> setPath(value);
      case "allow", "deny" -> {
        if (!name.equals("allow") || !value.equals("*")) {
          warnings.add(atLine("is ignored: access rules belong in auth.conf"));
        }
      }
      default -> throw new Refused(atLine("has the unknown setting '" + name + "'"));
    }
  }

  private void setPath(String value) throws Refused {
    if (section == null) {
      throw new Refused(atLine("has a path before any [mount]"));
    }
    DirectoryMount mount = new DirectoryMount(value);
    File directory = new File(value);
    if (FIXED.contains(section)) {
      warnings.add(atLine("is ignored: [" + section + "] cannot have a path"));
    } else if (mount.dependsOnNode() || (directory.isDirectory() && directory.canRead())) {
      mounts.put(section, mount);
    } else {
      declared.remove(section);
      warnings.add(atLine("removes [" + section + "]: " + value + " is no readable directory"));
    }
  }

  private String atLine(String complaint) {
    return "line " + lineNumber + " " + complaint;
  }

  private static String text(byte[] content) throws Refused {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
    } catch (CharacterCodingException e) {
      throw new Refused("it is not in UTF-8");
    }
  }
}
