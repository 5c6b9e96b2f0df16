package flyloft.doctor;

import flyloft.config.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Whether the server will load Flyloft's jar, and only one. */
record PluginDirectory(Installation installation) {
  private static final Pattern ASSIGNMENT = Pattern.compile("(?:export\\s+)?TK_ARGS=(.*)");
  private static final Pattern PLUGINS =
      Pattern.compile("^[^#]*?(?<![\\w-])(?:--plugins|-p)[=\\s]+[\\\\\"']*([^\\s\\\\\"']+)");

  void check(Notes notes) throws IOException {
    if (installation.hostJar().isEmpty()) {
      throw Installation.unknownLayout();
    }
    List<Path> directories = new ArrayList<>(installation.classPath().stream().toList());
    givenDirectory().ifPresent(directories::add);
    if (directories.isEmpty()) {
      notes.fail(
          "TK_ARGS in " + installation.defaults().get(0) + " has no --plugins.",
          Installation.ENABLE);
      return;
    }
    List<String> copies = new ArrayList<>();
    for (Path directory : directories) {
      for (Path file : Directories.list(directory, ".jar")) {
        try (ZipFile jar = new ZipFile(file.toFile())) {
          if (jar.getEntry("flyloft/service.clj") != null) {
            copies.add(file.toString());
          }
        } catch (ZipException e) {
          notes.fail(file + " is damaged.", "Install it again, or remove it.");
        }
      }
    }
    if (copies.isEmpty()) {
      notes.fail(
          "Flyloft's jar is not in "
              + String.join(" or ", directories.stream().map(Path::toString).toList())
              + ".",
          "Install Flyloft's jars. " + Installation.ENABLE);
    } else if (copies.size() > 1) {
      notes.fail(
          "Flyloft would be loaded more than once: " + String.join(", ", copies) + ".",
          "Keep one of them, and restart Puppet Server.");
    } else {
      notes.otherwiseOk("The server loads " + copies.get(0) + ".");
    }
  }

  // The last assignment counts, unless it builds on the one before.
  private Optional<Path> givenDirectory() throws IOException {
    Optional<Path> directory = Optional.empty();
    for (Path file : installation.defaults()) {
      for (String line : Disk.lines(file)) {
        Matcher assignment = ASSIGNMENT.matcher(line);
        if (!assignment.matches()) {
          continue;
        }
        Matcher plugins = PLUGINS.matcher(assignment.group(1));
        if (plugins.find()) {
          directory = Optional.of(Path.of(plugins.group(1)));
        } else if (!assignment.group(1).contains("TK_ARGS")) {
          directory = Optional.empty();
        }
      }
    }
    return directory;
  }
}
