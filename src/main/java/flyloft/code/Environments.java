package flyloft.code;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.code.HeldEnvironment.Scan;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The environments on this server's disk. Safe for many threads. */
public final class Environments implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Environments.class);
  private static final Pattern NAME = Pattern.compile("\\w+");
  private static final int MAX_HELD = 100;
  private static final Duration MAX_IDLE = Duration.ofHours(6);

  private final PuppetSettings puppet;
  private final Set<String> watchableTypes;
  private final Watcher watcher;
  private final FileHashes hashes = new FileHashes();
  private final YamlKeys yamlKeys = new YamlKeys();
  private final AtomicBoolean reportedUnwatched = new AtomicBoolean();
  private final Cache<String, HeldEnvironment> held =
      Caffeine.newBuilder()
          .maximumSize(MAX_HELD)
          .expireAfterAccess(MAX_IDLE)
          .executor(Runnable::run)
          .<String, HeldEnvironment>removalListener(
              (name, environment, cause) ->
                  Optional.ofNullable(environment).ifPresent(HeldEnvironment::close))
          .build();

  public Environments(PuppetSettings puppet) {
    this(puppet, FileSystemTypes.LOCAL, Path.of(System.getProperty("java.io.tmpdir")));
  }

  Environments(PuppetSettings puppet, Set<String> watchableTypes, Path temp) {
    this.puppet = puppet;
    this.watchableTypes = watchableTypes;
    watcher = new Watcher(temp);
  }

  /**
   * The environment with every change that was complete before this call: the very same object for
   * as long as nothing changes. Empty if Puppet would not find it, and also if Puppet would refuse
   * its configuration or might read it differently, which is logged.
   */
  public Optional<CodeSnapshot> snapshot(String name) {
    HeldEnvironment environment = held.getIfPresent(name);
    if (environment == null) {
      if (!exists(name)) {
        return Optional.empty();
      }
      environment = held.get(name, key -> new HeldEnvironment(() -> scan(key)));
    }
    return environment.snapshot();
  }

  /** Whether Puppet would find the environment, whatever its configuration says. */
  public boolean exists(String name) {
    return NAME.matcher(name).matches()
        && (LayoutReader.isBuiltIn(puppet, name)
            || LayoutReader.candidates(puppet, name).stream().anyMatch(Files::isDirectory));
  }

  /** The names of all that Puppet would find, sorted. */
  public static List<String> names(PuppetSettings puppet) {
    Set<String> names = new TreeSet<>();
    if (LayoutReader.isBuiltIn(puppet, "production")) {
      names.add("production");
    }
    for (Path parent : LayoutReader.environmentPath(puppet)) {
      try (Stream<Path> entries = Files.isDirectory(parent) ? Files.list(parent) : Stream.empty()) {
        entries
            .filter(Files::isDirectory)
            .map(entry -> entry.getFileName().toString())
            .filter(NAME.asMatchPredicate())
            .forEach(names::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return List.copyOf(names);
  }

  /** The hashes behind the digests, for others who need those of the same files. */
  public FileHashes hashes() {
    return hashes;
  }

  private Scan scan(String name) {
    // Events from before the scan must not count against it.
    watcher.catchUp();
    Surveyor disk = new Surveyor(watcher, watchableTypes, this::reportUnwatched);
    try {
      Layout layout = new LayoutReader(puppet, name, disk).read().orElse(null);
      if (layout != null) {
        List<Path> modulepath =
            layout.modulepath().stream().filter(path -> disk.directory(path).isPresent()).toList();
        Map<String, Path> modules = new ModuleFinder(puppet, disk).find(modulepath);
        Optional<CodeTree> tree = scanTree(layout, disk);
        Survey survey = disk.finish();
        return new Scan(
            Optional.of(
                new CodeSnapshot(layout, modulepath, modules, tree, survey, hashes, yamlKeys)),
            survey);
      }
    } catch (IOException | NotUnderstood | InvalidPathException e) {
      report("Environment {} is left to Puppet: {}", name, e, disk);
    }
    return new Scan(Optional.empty(), disk.finish());
  }

  private static Optional<CodeTree> scanTree(Layout layout, Surveyor disk) {
    try {
      return Optional.of(CodeTree.scan(layout.places(), disk));
    } catch (IOException | NotUnderstood | InvalidPathException e) {
      report("Nothing of environment {} can be cached: {}", layout.name(), e, disk);
      return Optional.empty();
    }
  }

  private static void report(String message, String name, Exception cause, Surveyor disk) {
    if (cause instanceof IOException && !(cause instanceof AccessDeniedException)) {
      disk.tryAgainSoon();
    }
    // A file that vanishes under the scan is only a deploy in progress.
    if (!(cause instanceof NoSuchFileException)) {
      LOG.warn(
          message, name, cause instanceof NotUnderstood ? cause.getMessage() : cause.toString());
    }
  }

  private void reportUnwatched(String reason) {
    if (reportedUnwatched.compareAndSet(false, true)) {
      LOG.warn("Code is checked by stat for each request, which is slower, because {}", reason);
    }
  }

  @Override
  public void close() {
    held.invalidateAll();
    watcher.close();
  }
}
