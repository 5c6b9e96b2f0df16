package flyloft.code;

import flyloft.code.Surveyor.Found;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Expands the wildcards in an absolute path, and so depends on each directory that it lists. */
record Glob(Surveyor disk, boolean sorted) {
  List<Path> expand(Path pattern) throws IOException, NotUnderstood {
    // The order of a recursive glob's matches differs between Rubies, and the order matters.
    if (pattern.toString().matches("(?s).*(/\\*\\*/|[{\\\\]).*")) {
      throw new NotUnderstood("the modulepath entry " + pattern + " uses **/, braces or escapes");
    }
    List<Path> matches = List.of(Path.of("/"));
    for (Path segment : pattern) {
      List<Path> deeper = new ArrayList<>();
      for (Path parent : matches) {
        deeper.addAll(children(parent, segment.toString()));
      }
      matches = deeper;
    }
    return matches;
  }

  private List<Path> children(Path parent, String segment) throws IOException, NotUnderstood {
    if (!segment.matches("(?s).*[*?\\[].*")) {
      return List.of(parent.resolve(segment));
    }
    if (segment.startsWith(".") || !Wildcard.isPlain(segment)) {
      throw new NotUnderstood("the modulepath's wildcard " + segment + " is not a plain one");
    }
    Optional<Found> directory = disk.directory(parent);
    Wildcard wildcard = new Wildcard(segment);
    List<Path> children = new ArrayList<>();
    for (Found entry : directory.isPresent() ? disk.list(directory.get()) : List.<Found>of()) {
      Wildcard.Verdict verdict = wildcard.test(entry.path().getFileName().toString());
      if (verdict == Wildcard.Verdict.DISPUTED) {
        throw new NotUnderstood(
            "JRubies disagree on whether " + segment + " matches " + entry.path());
      }
      if (verdict == Wildcard.Verdict.YES) {
        children.add(parent.resolve(entry.path().getFileName()));
      }
    }
    if (sorted) {
      children.sort(null);
    }
    return children;
  }
}
