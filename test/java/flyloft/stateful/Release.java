package flyloft.stateful;

import static java.util.stream.Collectors.joining;

import flyloft.code.CodeDir;
import flyloft.stateful.Estate.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One directory with a version of the estate, as a deploy tool lays it down. */
final class Release {
  private final CodeDir disk;
  private final Map<Part, String> texts = new LinkedHashMap<>();

  /** The estate as it starts. */
  Release(Path directory, String timeout) {
    disk = new CodeDir(directory);
    Estate.PARTS.forEach(part -> texts.put(part, part.first()));
    texts.put(
        new Part(Kind.FIXED, "environment.conf", List.of()), "environment_timeout = " + timeout);
    writeAll();
  }

  /** A copy of another, with new times and inodes. */
  Release(Path directory, Release original) {
    disk = new CodeDir(directory);
    texts.putAll(original.texts);
    writeAll();
  }

  Path directory() {
    return disk.base();
  }

  /** Says what it did. */
  String edit(Part part, Random random) {
    String text = part.other(texts.get(part), random);
    texts.put(part, text);
    write(part.path());
    return part.path() + ": " + text;
  }

  void delete() {
    disk.delete("");
  }

  private void writeAll() {
    texts.keySet().stream().map(Part::path).distinct().forEach(this::write);
  }

  private void write(String path) {
    String content =
        texts.entrySet().stream()
            .filter(part -> part.getKey().path().equals(path))
            .map(Map.Entry::getValue)
            .filter(text -> !text.equals(Estate.ABSENT))
            .collect(joining("\n"));
    if (!content.isEmpty()) {
      disk.write(path, content);
    } else if (Files.exists(disk.path(path))) {
      // A module goes with its init.pp.
      disk.delete(path.replaceFirst("/manifests/init.pp$", ""));
    }
  }
}
