package flyloft.code;

import flyloft.code.Surveyor.Found;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds an environment and resolves its configuration, by Puppet's rules. */
record LayoutReader(PuppetSettings puppet, String name, Surveyor disk) {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
  private static final Pattern TIMEOUT = Pattern.compile("unlimited|\\d+[ydhms]?");
  private static final Pattern NO_TIME = Pattern.compile("0+[ydhms]?");

  /** Their values differ from one environment to the next. */
  private static final Set<String> OWN_SETTINGS =
      Set.of(
          "modulepath",
          "manifest",
          "config_version",
          "environment_timeout",
          "environment_data_provider",
          "static_catalogs",
          "rich_data");

  /** The directories in which Puppet looks for the environment, in order. */
  static List<Path> candidates(PuppetSettings puppet, String name) {
    return environmentPath(puppet).stream().map(path -> path.resolve(name)).toList();
  }

  static List<Path> environmentPath(PuppetSettings puppet) {
    return paths(puppet.get("environmentpath"));
  }

  /** Puppet makes up a production environment from the global modules when there is none. */
  static boolean isBuiltIn(PuppetSettings puppet, String name) {
    return name.equals("production") && puppet.get("environment").equals(name);
  }

  Optional<Layout> read() throws IOException, NotUnderstood {
    List<Path> candidates = candidates(puppet, name);
    for (Path candidate : candidates) {
      Optional<Found> found = disk.directory(candidate);
      if (found.isPresent()) {
        return Optional.of(read(versioned(candidate)));
      }
    }
    if (!isBuiltIn(puppet, name) || candidates.isEmpty()) {
      return Optional.empty();
    }
    String modulepath =
        puppet.get(puppet.get("modulepath").isEmpty() ? "basemodulepath" : "modulepath");
    return Optional.of(
        new Layout(
            name,
            candidates.get(0),
            paths(modulepath),
            Optional.empty(),
            Optional.empty(),
            reloadsEachRequest(Optional.empty())));
  }

  private Path versioned(Path root) throws IOException, NotUnderstood {
    if (!puppet.isOn("versioned_environment_dirs") || !Files.isSymbolicLink(root)) {
      return root;
    }
    Path target = Path.of(Files.readSymbolicLink(root).toString());
    if (!target.isAbsolute()) {
      throw new NotUnderstood("versioned_environment_dirs needs an absolute link at " + root);
    }
    return target.normalize();
  }

  private Layout read(Path root) throws IOException, NotUnderstood {
    EnvironmentConf conf =
        EnvironmentConf.parse(disk.read(root.resolve("environment.conf")).orElse(new byte[0]));
    List<String> modulepath = new ArrayList<>();
    String written = conf.get("modulepath").orElse("modules:" + puppet.get("basemodulepath"));
    for (String entry : split(written)) {
      modulepath.addAll(expandGlob(absolute(root, entry)));
    }
    String manifest = root.resolve(puppet.get("default_manifest")).toString();
    if (!puppet.isOn("disable_per_environment_manifest")) {
      manifest = absolute(root, conf.get("manifest").orElse(manifest));
    }
    Optional<String> command = conf.get("config_version");
    if (command.isPresent()) {
      command = Optional.of(interpolate(absolute(root, command.get()), name));
    }
    return new Layout(
        name,
        root,
        paths(interpolate(String.join(":", modulepath), "$environment")),
        Optional.of(Path.of(interpolate(manifest, "$environment")).toAbsolutePath().normalize()),
        command,
        reloadsEachRequest(conf.get("environment_timeout")));
  }

  private boolean reloadsEachRequest(Optional<String> timeout) throws NotUnderstood {
    if (timeout.isPresent() && !TIMEOUT.matcher(timeout.get()).matches()) {
      throw new NotUnderstood("environment_timeout in environment.conf is '" + timeout.get() + "'");
    }
    return NO_TIME.matcher(timeout.orElse(puppet.get("environment_timeout"))).matches();
  }

  /** Puppet expands globs before variables, so one that starts with a variable finds nothing. */
  private List<String> expandGlob(String entry) throws IOException, NotUnderstood {
    if (!GLOB.matcher(entry).find()) {
      return List.of(entry);
    }
    // Ruby sorts a glob's matches from version 3 on, which came with Puppet 8's JRuby.
    boolean sorted = !puppet.runtime().matches(".*jruby 9\\.[0-3]\\..*");
    return entry.startsWith("$")
        ? List.of()
        : new Glob(disk, sorted).expand(Path.of(entry)).stream().map(Path::toString).toList();
  }

  private static String absolute(Path root, String path) throws NotUnderstood {
    if (path.startsWith("~") || path.startsWith("//")) {
      throw new NotUnderstood("'" + path + "' in environment.conf is not a plain path");
    }
    return path.startsWith("$") ? path : root.resolve(path).normalize().toString();
  }

  private String interpolate(String text, String environment) throws NotUnderstood {
    StringBuilder result = new StringBuilder();
    Matcher variable = VARIABLE.matcher(text);
    while (variable.find()) {
      String setting = variable.group(1);
      String value = setting.equals("environment") ? environment : puppet.get(setting);
      if (OWN_SETTINGS.contains(setting)
          || (value.isEmpty() && !setting.equals("basemodulepath"))) {
        throw new NotUnderstood("$" + setting + " in environment.conf has no fixed value");
      }
      variable.appendReplacement(result, Matcher.quoteReplacement(value));
    }
    return variable.appendTail(result).toString();
  }

  private static List<String> split(String searchPath) {
    return searchPath.isEmpty() ? List.of() : Arrays.asList(searchPath.split(":"));
  }

  private static List<Path> paths(String searchPath) {
    return split(searchPath).stream().map(p -> Path.of(p).toAbsolutePath().normalize()).toList();
  }
}
