package flyloft.code;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import flyloft.code.Stat.Kind;
import flyloft.code.Survey.Sighting;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The disk, for one scan. It watches before it looks, and remembers all that it saw. */
final class Surveyor {
  private static final Path ROOT = Path.of("/");
  private static final int MAX_LINK_HOPS = 40;

  /** A tree with more, as some deploy tools build, leaves them to the survey's sweep. */
  private static final int MAX_HARD_LINKS = 200;

  /** A file that exists, by a path with no link among its parents. */
  record Found(Path path, Stat stat) {}

  private final Watcher watcher;
  private final Set<String> watchableTypes;
  private final Consumer<String> onUnwatched;
  private final Watcher.Watch watch = new Watcher.Watch();
  private final FileSystemTypes types = new FileSystemTypes();
  private final Map<Path, Optional<Stat>> steps = new HashMap<>();
  private final List<Sighting> all = new ArrayList<>();
  private final List<Sighting> unwatched = new ArrayList<>();
  private final List<Sighting> hardLinked = new ArrayList<>();
  private boolean provisional;

  /** {@code onUnwatched} is told why a directory has to be checked by stat. */
  Surveyor(Watcher watcher, Set<String> watchableTypes, Consumer<String> onUnwatched) {
    this.watcher = watcher;
    this.watchableTypes = watchableTypes;
    this.onUnwatched = onUnwatched;
  }

  /** Follows an absolute path as the kernel would, and depends on each step of the way. */
  Optional<Found> resolve(Path path) {
    Deque<Path> names = new ArrayDeque<>();
    path.forEach(names::add);
    Path at = ROOT;
    int hops = 0;
    while (!names.isEmpty()) {
      Path next = at.resolve(names.pop()).normalize();
      Stat stat = step(next).orElse(null);
      if (stat != null && stat.kind() == Kind.LINK) {
        Path target = readLink(next).map(Path::of).orElse(null);
        if (target == null || ++hops > MAX_LINK_HOPS) {
          return Optional.empty();
        }
        for (int i = target.getNameCount() - 1; i >= 0; i--) {
          names.push(target.getName(i));
        }
        at = target.isAbsolute() ? ROOT : at;
      } else if (stat != null && (names.isEmpty() || stat.kind() == Kind.DIRECTORY)) {
        at = next;
      } else {
        return Optional.empty();
      }
    }
    Path real = at;
    return step(real).map(stat -> new Found(real, stat));
  }

  Optional<Found> directory(Path path) {
    return resolve(path).filter(found -> found.stat().kind() == Kind.DIRECTORY);
  }

  /** Empty for a file that is missing. */
  Optional<byte[]> read(Path path) throws IOException {
    Optional<Found> found = resolve(path);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    if (found.get().stat().kind() != Kind.FILE) {
      throw new IOException(path + " is not a regular file");
    }
    return Optional.of(Files.readAllBytes(found.get().path()));
  }

  /** The entries in the directory's own order, with links not followed. */
  List<Found> list(Found directory) throws IOException {
    boolean watched = watch(directory, null);
    sight(directory.path(), watched, /* onTheWay= */ false);
    List<Found> entries = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(directory.path())) {
      for (Path path : paths) {
        sight(path, watched, /* onTheWay= */ true).ifPresent(s -> entries.add(new Found(path, s)));
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    return entries;
  }

  /** The link's text. Empty once the link is gone, which the survey will notice. */
  Optional<String> readLink(Path link) {
    try {
      return Optional.of(Files.readSymbolicLink(link).toString());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  boolean isGenerated(Found file) {
    return types.isGenerated(file.path(), file.stat());
  }

  /** After a fault that may pass without any change on disk, such as too many open files. */
  void tryAgainSoon() {
    provisional = true;
  }

  Survey finish() {
    if (hardLinked.size() <= MAX_HARD_LINKS) {
      unwatched.addAll(hardLinked);
    }
    return new Survey(watcher, watch, all, unwatched, provisional);
  }

  private Optional<Stat> step(Path path) {
    Optional<Stat> stat = steps.get(path);
    if (stat == null) {
      Path parent = path.getParent();
      boolean watched =
          parent == null
              || step(parent)
                  .filter(s -> watch(new Found(parent, s), path.getFileName()))
                  .isPresent();
      stat = sight(path, watched, /* onTheWay= */ true);
      steps.put(path, stat);
    }
    return stat;
  }

  private Optional<Stat> sight(Path path, boolean watched, boolean onTheWay) {
    Stat stat = Stat.of(path, NOFOLLOW_LINKS).orElse(null);
    // Writing to a device such as /dev/null changes nothing that matters here either.
    boolean passed =
        stat != null && onTheWay && stat.kind() != Kind.FILE && stat.kind() != Kind.LINK;
    Sighting sighting =
        new Sighting(path, stat, passed, stat == null || passed || stat.isSettled());
    all.add(sighting);
    if (!watched) {
      unwatched.add(sighting);
    } else if (stat != null && stat.kind() == Kind.FILE && stat.links() > 1) {
      // An edit through another name raises its event in that name's directory.
      hardLinked.add(sighting);
    }
    return Optional.ofNullable(stat);
  }

  private boolean watch(Found directory, @Nullable Path name) {
    String type = types.of(directory.path(), directory.stat());
    if (!watchableTypes.contains(type)) {
      onUnwatched.accept(directory.path() + " is on a file system of type " + type);
      return false;
    }
    try {
      watcher.add(watch, directory.path(), name);
      return true;
    } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException e) {
      return false;
    } catch (IOException e) {
      onUnwatched.accept(directory.path() + " cannot be watched: " + e.getMessage());
      return false;
    }
  }
}
