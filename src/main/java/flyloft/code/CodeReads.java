package flyloft.code;

import flyloft.code.Dependency.Kind;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects what one compile reads of a snapshot. Paths that it does not cover are ignored. */
public final class CodeReads {
  /**
   * Puppet reads these for every compile, or keeps them where the tracer does not see their use.
   */
  private static final List<String> ALWAYS =
      List.of("environment.conf", "hiera.yaml", "lib", "functions", "types", ".resource_types");

  private static final Comparator<Dependency> ORDER =
      Comparator.comparing(Dependency::kind).thenComparing(Dependency::path);

  /** As in {@link Dependency}. */
  private record Name(String module, String path) {}

  private final CodeSnapshot code;
  private final CodeStates states;
  private final Map<Path, String> moduleAt = new HashMap<>();
  private final Set<Dependency> found = new HashSet<>();
  private final Set<Dependency> perhapsTheNodesOwn = new HashSet<>();
  private final Set<Name> located = new HashSet<>();
  private final Map<Name, Set<String>> asked = new HashMap<>();
  private final Map<Name, Map<String, String>> values = new HashMap<>();

  private CodeReads(CodeSnapshot code, CodeStates states) {
    this.code = code;
    this.states = states;
    code.modules().forEach((name, path) -> moduleAt.put(path, name));
    add(Kind.LAYOUT, new Name("", ""));
    add(Kind.RUBY, new Name("", ""));
    ALWAYS.forEach(path -> add(Kind.FILE, new Name("", path)));
    code.manifest().ifPresent(manifest -> file(manifest.toString()));
  }

  /** Empty for a snapshot that has no digest. */
  public static Optional<CodeReads> of(CodeSnapshot code) {
    return code.states().map(states -> new CodeReads(code, states));
  }

  /** Where Puppet looks for the code. Names mean nothing if that is not where Java looks. */
  public void foundBy(List<String> modulepath, String manifest) {
    if (!modulepath.stream().map(Path::of).toList().equals(code.modulepath())) {
      everything();
    }
    file(manifest);
  }

  /** A file or a whole directory, whether it is there or not. */
  public void file(String path) {
    name(path).ifPresent(name -> add(Kind.FILE, name));
  }

  /** What a static catalog has the metadata of, by its path within a module. */
  public void source(String module, String path) {
    add(Kind.SOURCE, new Name(module, path));
  }

  /** A module, whether it is there or not. */
  public void module(String name) {
    if (ModuleFinder.isName(name) && found.add(now(Kind.MODULE, new Name(name, "")))) {
      found.add(now(Kind.FILE, new Name(name, "metadata.json")));
    }
  }

  /** A glob, by the directory and the start of a name that stand before its first wildcard. */
  public void names(String directory, String start) {
    name(directory)
        .map(at -> new Name(at.module, at.path.isEmpty() ? start : at.path + "/" + start))
        .ifPresent(name -> perhapsTheNodesOwn.add(add(Kind.NAMES, name)));
  }

  /** For a compile whose use of the code cannot be followed. */
  public void everything() {
    add(Kind.EVERYTHING, new Name("", ""));
  }

  /**
   * A path of a Hiera hierarchy. It counts whole, unless only keys are asked of it. False if the
   * snapshot does not cover it.
   */
  public boolean location(String path) {
    Optional<Name> name = name(path);
    name.ifPresent(located::add);
    return name.isPresent();
  }

  /** Keys that were asked of a YAML file. True if it then takes {@link #values} to tell them. */
  public boolean asked(String path, List<String> keys) {
    Name name = name(path).orElse(null);
    if (name == null) {
      return false;
    }
    located.add(name);
    asked.computeIfAbsent(name, unused -> new TreeSet<>()).addAll(keys);
    code.yamlKeys().find(content(name)).ifPresent(known -> values.put(name, known));
    return !values.containsKey(name);
  }

  /** A digest of the value of each key of a YAML file, as Puppet parsed it. */
  public void values(String path, Map<String, String> digests) {
    name(path).ifPresent(name -> values.put(name, Map.copyOf(digests)));
  }

  /** Call this only if the snapshot held from before Puppet read the files until now. */
  public void shareValues() {
    values.forEach((name, digests) -> code.yamlKeys().learn(content(name), digests));
  }

  public CodeUse finish() {
    Set<String> distinct = new TreeSet<>();
    asked.values().forEach(distinct::addAll);
    List<String> keys = List.copyOf(distinct);
    for (Name name : located) {
      module(name.module);
      Dependency data = data(name, keys);
      found.add(data);
      perhapsTheNodesOwn.add(data);
    }
    Map<String, List<Dependency>> groups = new TreeMap<>();
    for (Dependency dependency : found) {
      boolean alone = dependency.module().isEmpty() && perhapsTheNodesOwn.contains(dependency);
      String group = alone ? "~" + dependency.path() : dependency.module();
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(dependency);
    }
    return new CodeUse(
        CodeUse.placeOf(code),
        keys,
        groups.values().stream().map(group -> group.stream().sorted(ORDER).toList()).toList());
  }

  private Dependency data(Name name, List<String> keys) {
    Set<String> its = asked.get(name);
    Map<String, String> known = values.get(name);
    if (its == null || known == null) {
      return now(Kind.FILE, name);
    }
    BitSet bits = new BitSet();
    its.forEach(key -> bits.set(Collections.binarySearch(keys, key)));
    return new Dependency(
        Kind.DATA,
        name.module,
        name.path,
        content(name),
        Base64.getEncoder().encodeToString(bits.toByteArray()),
        YamlKeys.answers(known, List.copyOf(its)));
  }

  private Dependency add(Kind kind, Name name) {
    module(name.module);
    Dependency dependency = now(kind, name);
    found.add(dependency);
    return dependency;
  }

  private Dependency now(Kind kind, Name name) {
    return new Dependency(
        kind, name.module, name.path, states.of(kind, name.module, name.path), "", "");
  }

  private String content(Name name) {
    return states.of(Kind.DATA, name.module, name.path);
  }

  private Optional<Name> name(String text) {
    try {
      return Optional.of(Path.of(text)).filter(code::covers).map(Path::normalize).map(this::name);
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private Name name(Path path) {
    for (Path above = path; above != null; above = above.getParent()) {
      String module = moduleAt.get(above);
      if (module != null) {
        return new Name(module, above.relativize(path).toString());
      }
    }
    return new Name("", states.relative(path));
  }
}
