package flyloft.code;

import flyloft.code.Stat.Kind;
import flyloft.code.Surveyor.Found;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every file under some places, by the path that Puppet would use, with links followed. A directory
 * that is met again only refers to its first path, which ends loops and keeps the walk linear.
 */
final class CodeTree {
  private static final int MAX_ENTRIES = 250_000;
  private static final Set<String> LEFT_OUT = Set.of(".git", ".svn", ".hg");

  /**
   * One path.
   *
   * @param link the text of the link at this path; empty if it is none
   * @param file null if the path leads nowhere
   * @param firstPath where a directory's entries are listed; otherwise the same as the path
   */
  record Entry(Path path, String link, @Nullable Found file, Path firstPath) {
    boolean is(Kind kind) {
      return file != null && file.stat().kind() == kind;
    }
  }

  private final Map<Path, Entry> entries = new LinkedHashMap<>();

  /** The entry's path for each place, and for the real path that a place or a link leads to. */
  private final Map<Path, Path> anchors = new HashMap<>();

  private final Map<Path, List<Path>> listed = new HashMap<>();

  private CodeTree() {}

  static CodeTree scan(List<Path> places, Surveyor disk) throws IOException, NotUnderstood {
    CodeTree tree = new CodeTree();
    Map<Path, Path> firstPaths = new HashMap<>();
    for (Path place : places) {
      tree.anchors.put(place, place);
      Deque<Entry> unlisted = new ArrayDeque<>();
      if (!tree.entries.containsKey(place)) {
        unlisted.add(tree.add(place, "", tree.follow(place, place, disk), firstPaths));
      }
      while (!unlisted.isEmpty()) {
        Entry parent = unlisted.pop();
        for (Found child : list(parent, disk)) {
          Path path = parent.path().resolve(child.path().getFileName());
          tree.listed.computeIfAbsent(parent.path(), unused -> new ArrayList<>()).add(path);
          unlisted.add(
              child.stat().kind() == Kind.LINK
                  ? tree.add(
                      path,
                      linkText(child, disk),
                      tree.follow(child.path(), path, disk),
                      firstPaths)
                  : tree.add(path, "", child, firstPaths));
        }
      }
    }
    return tree;
  }

  private static String linkText(Found link, Surveyor disk) throws NotUnderstood {
    return disk.readLink(link.path())
        .filter(text -> text.indexOf('\uFFFD') < 0)
        .orElseThrow(() -> new NotUnderstood("the link " + link.path() + " cannot be read"));
  }

  private @Nullable Found follow(Path link, Path path, Surveyor disk) throws NotUnderstood {
    Found target = disk.resolve(link).orElse(null);
    if (target != null) {
      refuseGenerated(target, disk);
      anchors.putIfAbsent(target.path(), path);
    }
    return target;
  }

  private static void refuseGenerated(Found file, Surveyor disk) throws NotUnderstood {
    if (disk.isGenerated(file)) {
      throw new NotUnderstood("it leads to " + file.path() + ", which changes without notice");
    }
  }

  private Entry add(Path path, String link, @Nullable Found file, Map<Path, Path> firstPaths)
      throws NotUnderstood {
    if (entries.size() >= MAX_ENTRIES) {
      throw new NotUnderstood("it has more than " + MAX_ENTRIES + " files");
    }
    boolean directory = file != null && file.stat().kind() == Kind.DIRECTORY;
    Path first = file != null && directory ? firstPaths.putIfAbsent(file.path(), path) : null;
    Entry entry = new Entry(path, link, file, first == null ? path : first);
    // An earlier place may lie within this one, and has its entries already.
    return entries.putIfAbsent(path, entry) == null ? entry : new Entry(path, link, null, path);
  }

  private static List<Found> list(Entry parent, Surveyor disk) throws IOException, NotUnderstood {
    Found directory = parent.file();
    if (directory == null
        || !parent.is(Kind.DIRECTORY)
        || !parent.firstPath().equals(parent.path())
        || !Files.isExecutable(directory.path())) {
      return List.of();
    }
    refuseGenerated(directory, disk);
    return disk.list(directory).stream()
        .filter(child -> !LEFT_OUT.contains(child.path().getFileName().toString()))
        .sorted(Comparator.comparing(Found::path))
        .toList();
  }

  /** In an order that depends on the names alone. */
  Collection<Entry> entries() {
    return entries.values();
  }

  /** By name. Their paths lie under the directory's first path. */
  List<Entry> children(Entry directory) {
    return listed.getOrDefault(directory.firstPath(), List.of()).stream()
        .map(path -> Objects.requireNonNull(entries.get(path)))
        .toList();
  }

  /**
   * The entry at a path, or a missing one if the path is within the tree. Empty for a path of which
   * the tree knows nothing.
   */
  Optional<Entry> find(Path wanted) {
    for (Path name : wanted) {
      if (name.toString().equals("..")) {
        return Optional.empty();
      }
    }
    Path path = wanted.normalize();
    Entry entry = entries.get(path);
    for (Path above = path; entry == null && above != null; above = above.getParent()) {
      if (anchors.containsKey(above)) {
        return descend(entries.get(anchors.get(above)), path, above.getNameCount());
      }
    }
    return Optional.ofNullable(entry);
  }

  private Optional<Entry> descend(@Nullable Entry start, Path path, int depth) {
    Entry entry = start;
    for (int i = depth; i < path.getNameCount(); i++) {
      if (LEFT_OUT.contains(path.getName(i).toString())) {
        return Optional.empty();
      }
      entry = entry == null ? null : entries.get(entry.firstPath().resolve(path.getName(i)));
    }
    return Optional.of(entry == null ? new Entry(path, "", null, path) : entry);
  }
}
