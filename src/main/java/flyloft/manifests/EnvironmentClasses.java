package flyloft.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import flyloft.manifests.PuppetClass.Parameter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The classes of one environment, found where Puppet's loaders look. It reads each file once, when
 * it is first needed, so ask {@link Manifests} for a new one for each piece of work.
 */
public final class EnvironmentClasses {
  private static final String NAME = "[a-z]\\w{0,200}(::\\w{1,200}){0,30}";
  private static final int MAX_FILE = 16 << 20;

  private final Map<String, Path> modules;
  private final List<Path> mainManifests;
  private final Map<Path, Headings> read = new ConcurrentHashMap<>();

  EnvironmentClasses(Map<String, Path> modules, Optional<Path> manifest) {
    this.modules = modules;
    mainManifests = manifest.map(EnvironmentClasses::manifestsUnder).orElse(List.of());
  }

  /** Refuses with 409 if a manifest that could define it cannot be read. */
  public Optional<PuppetClass> find(String name) {
    String key = Headings.key(name);
    if (!key.matches(NAME)) {
      return Optional.empty();
    }
    List<Path> files = new ArrayList<>();
    List<String> parts = List.of(key.split("::"));
    Path module = modules.get(parts.get(0));
    for (int length = parts.size(); module != null && length > 0; length--) {
      String file = length == 1 ? "init" : String.join("/", parts.subList(1, length));
      files.add(module.resolve("manifests/" + file + ".pp"));
    }
    return Stream.concat(mainManifests.stream(), files.stream())
        .flatMap(file -> Stream.ofNullable(headings(file).classes.get(key)))
        .findFirst()
        .map(this::resolved);
  }

  /** The parameter that a Hiera key such as {@code ntp::servers} feeds. */
  public Optional<Parameter> parameterFor(String key) {
    int last = key.lastIndexOf("::");
    return last < 0 || !key.startsWith(Headings.key(key.substring(0, last)))
        ? Optional.empty()
        : find(key.substring(0, last)).flatMap(found -> found.parameter(key.substring(last + 2)));
  }

  /** Every class, by name, but for those in manifests that cannot be read. */
  public List<PuppetClass> all() {
    TreeSet<String> names = new TreeSet<>();
    Stream.concat(
            mainManifests.stream(),
            modules.values().stream()
                .flatMap(dir -> manifestsUnder(dir.resolve("manifests")).stream()))
        .forEach(file -> ifReadable(() -> names.addAll(headings(file).classes.keySet())));
    List<PuppetClass> all = new ArrayList<>();
    names.forEach(name -> ifReadable(() -> find(name).ifPresent(all::add)));
    return all;
  }

  private static boolean ifReadable(Runnable work) {
    try {
      work.run();
      return true;
    } catch (Problem unreadable) {
      return false;
    }
  }

  private PuppetClass resolved(PuppetClass written) {
    return new PuppetClass(
        written.name(),
        written.parameters().stream()
            .map(
                each ->
                    new Parameter(
                        each.name(),
                        new Aliases(this::alias).resolve(each.type()),
                        each.defaultSource()))
            .toList());
  }

  private Optional<PuppetType> alias(String key) {
    String[] parts = key.split("::", 2);
    Path module = parts.length == 2 && key.matches(NAME) ? modules.get(parts[0]) : null;
    Stream<Path> own =
        Stream.ofNullable(module)
            .map(dir -> dir.resolve("types/" + parts[1].replace("::", "/") + ".pp"));
    return Stream.concat(mainManifests.stream(), own)
        .flatMap(file -> Stream.ofNullable(headings(file).aliases.get(key)))
        .findFirst();
  }

  private Headings headings(Path file) {
    return read.computeIfAbsent(file, EnvironmentClasses::read);
  }

  private static Headings read(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        return new Headings("");
      }
      if (Files.size(file) > MAX_FILE) {
        throw new Unreadable("it is over " + (MAX_FILE >> 20) + " MiB");
      }
      return new Headings(new String(Files.readAllBytes(file), UTF_8));
    } catch (Unreadable e) {
      throw new Problem(409, "Cannot read " + file + ": " + e.getMessage());
    } catch (IOException e) {
      throw new Problem(409, "Cannot read " + file + ": " + e);
    }
  }

  private static List<Path> manifestsUnder(Path place) {
    if (!Files.isDirectory(place)) {
      return Files.exists(place) ? List.of(place) : List.of();
    }
    try (Stream<Path> files = Files.walk(place, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(file -> file.toString().endsWith(".pp")).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw new Problem(409, "Cannot list " + place + ": " + e);
    }
  }
}
