package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Classification;
import flyloft.code.CodeReads;
import flyloft.code.CodeSnapshot;
import flyloft.hiera.lookup.Session;
import flyloft.http.Json;
import flyloft.inventory.CompiledCatalog;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the inputs of one compile. The public methods are the tracer's, on the same thread. */
public final class Recording {
  // These pose as files, but nothing says when they change.
  private static final List<Path> LIVE =
      List.of(Path.of("/dev"), Path.of("/proc"), Path.of("/sys"));
  private static final Pattern PLAIN_SOURCE =
      Pattern.compile("puppet:///modules/([a-z][a-z0-9_]*)((?:/\\.?[\\w@-][\\w.@-]*)*)/?");

  private final ThisServer server;
  private final World world;
  private final String certname;
  private final Map<Input.Type, List<List<String>>> keys = new EnumMap<>(Input.Type.class);
  private final Set<String> seenPaths = new HashSet<>();
  private final Map<Path, String> outsideFiles = new LinkedHashMap<>();
  private final List<Input> inputs = new ArrayList<>();
  private final Findings findings;
  private @Nullable CodeSnapshot code;
  private @Nullable CodeReads codeReads;
  private @Nullable Uncacheable uncacheable;
  private @Nullable CompiledCatalog stored;
  private @Nullable Session hiera;
  private boolean finished;
  private long beganAt;
  private long millis;

  Recording(ThisServer server, World world, String certname) {
    this.server = server;
    this.world = world;
    this.certname = certname;
    findings = new Findings(server.interpreters().declarations());
    // It names the extensions in $trusted.
    path(server.puppet().get("trusted_oid_mapping_file"));
  }

  /** {@code stamp} is the code as it was when this JRuby made the environment that compiles. */
  public void begin(@Nullable CodeSnapshot stamp, List<String> modulepath, String manifest) {
    code = stamp;
    beganAt = System.nanoTime();
    if (stamp != null && hasMoved(stamp)) {
      uncacheable("not-flushed", "the code has changed since Puppet loaded the environment");
    } else if (stamp == null || stamp.digest().isEmpty()) {
      uncacheable("environment", "Flyloft cannot vouch for its files; the server's log says why");
    } else if (!modulepath.stream().map(Path::of).allMatch(stamp::covers)
        || (manifest.startsWith("/") && !stamp.covers(Path.of(manifest)))) {
      uncacheable(
          "environment", "Puppet takes its code from other directories than Flyloft expects");
    } else {
      codeReads = CodeReads.of(stamp).orElse(null);
      if (codeReads != null) {
        codeReads.foundBy(modulepath, manifest);
      }
    }
  }

  /** Takes what the compile uses of the environment. Null if its catalog cannot be kept. */
  public @Nullable CodeReads codeReads() {
    return codeReads;
  }

  /** What impact analysis wants {@code $environment} to be; null for the real name. */
  public @Nullable String posedEnvironment() {
    return world.posedEnvironment();
  }

  public Findings findings() {
    return findings;
  }

  /** During the compile, the verdict gets the line of Puppet code that is being evaluated. */
  public void uncacheable(String kind, String detail) {
    uncacheable(kind, detail, "");
  }

  public void uncacheable(String kind, String detail, String rubyLine) {
    if (uncacheable == null) {
      uncacheable = new Uncacheable(kind, detail, findings.here(rubyLine));
    }
  }

  /** Called before the file is read, so that a change in between shows at the end. */
  public void path(String name) {
    try {
      Path path = Path.of(name);
      if (name.isEmpty() || !seenPaths.add(name)) {
        return;
      }
      if (!isCode(path)) {
        String digest =
            LIVE.stream().anyMatch(path::startsWith) ? "special" : OutsideFiles.digest(path);
        outsideFiles.put(path, digest);
        if (digest.equals("special")) {
          uncacheable("file", name + " is not an ordinary file");
        }
      } else if (codeReads != null) {
        codeReads.file(name);
      }
    } catch (InvalidPathException e) {
      uncacheable("file", name + " is not a valid path");
    }
  }

  public void testedPath(String name, boolean existed) {
    if (codeReads != null && codeReads.location(name)) {
      return;
    }
    int known = outsideFiles.size();
    path(name);
    if (outsideFiles.size() > known && Files.exists(Path.of(name)) != existed) {
      uncacheable("changed", name + " changed during the compile");
    }
  }

  public void glob(String pattern) {
    String fixedStart = pattern.split("[*?\\[{\\\\]", 2)[0];
    int slash = fixedStart.lastIndexOf('/') + 1;
    Path directory = Path.of(fixedStart.substring(0, slash));
    if (pattern.contains("..") || !isCode(directory)) {
      uncacheable("file", "the glob " + pattern + " is outside the environment");
    } else if (codeReads != null) {
      codeReads.names(directory.toString(), fixedStart.substring(slash));
    }
  }

  /** A static catalog holds the metadata of this source, with a checksum of that type if any. */
  public void inlined(String source, String checksumType) {
    Matcher plain = PLAIN_SOURCE.matcher(source);
    keys.put(Input.Type.CODE_ID, List.of(List.of("owner")));
    if (!source.matches("puppet://[^/]*/modules/.*") || code == null) {
      uncacheable("file", "a static catalog looks at " + source);
    } else if (codeReads != null && plain.matches() && !world.takesTimes(checksumType)) {
      codeReads.source(plain.group(1), "files" + plain.group(2));
    } else {
      keys.put(Input.Type.CODE_METADATA, List.of(List.of(code.name())));
    }
  }

  /** The output of an ENC or the like; null if it failed, for Puppet to run it and say why. */
  public @Nullable String command(List<String> command) {
    List<String> copy = List.copyOf(command);
    keysOf(Input.Type.COMMANDS).add(copy);
    Optional<String> output = world.output(copy);
    if (output.isEmpty()) {
      uncacheable("command", copy.get(0) + " failed");
    }
    return output.orElse(null);
  }

  /** What flyloft_lookup asks. It keeps the questions. */
  public Session hiera() {
    if (hiera == null) {
      hiera = new Session(world.hiera());
    }
    return hiera;
  }

  /** The catalog holds what only the client's present key can read. */
  public void encryptsForClient() {
    keysOf(Input.Type.CERTIFICATE);
  }

  /** Only the node's own classification is an input. */
  public boolean mayClassify(String name) {
    if (!name.equals(certname)) {
      uncacheable("ruby", "looks for the node " + name);
    }
    return name.equals(certname);
  }

  public Optional<Classification> classification() {
    Classified node = world.classified();
    Optional<Classification> found =
        asking(Input.Type.CLASSIFIER, Classified.NODE, node::classification);
    // An agent that checks its environment must never be served this from the cache.
    if (found.filter(node::isElsewhere).isPresent()) {
      uncacheable("not-compiled", "the classifier puts " + certname + " in another environment");
    }
    return found;
  }

  public ObjectNode externalData(String name) {
    Classified node = world.classified();
    return asking(
        Input.Type.CLASSIFIER,
        node.keyOfExternalData(name),
        () -> node.classifying().externalData(name));
  }

  /** What a collector on that node gets. */
  public byte[] collect(String type, String collector, String filter) {
    return asking(
        Input.Type.EXPORTS,
        List.of(type, collector, filter),
        () -> world.exports(type).answer(collector, filter));
  }

  /** What puppetdb_query gets. */
  public byte[] query(String query) {
    return asking(Input.Type.QUERIES, List.of(query), () -> world.answer(query));
  }

  // A module's Ruby may rescue the failure, and go on to make a catalog.
  private <T> T asking(Input.Type type, List<String> key, Supplier<T> question) {
    try {
      T answer = question.get();
      if (!keysOf(type).contains(key)) {
        keysOf(type).add(key);
      }
      return answer;
    } catch (RuntimeException e) {
      uncacheable("failed", "a query or collection failed");
      throw e;
    }
  }

  /** The catalog went into the inventory in this form, as it must again on each hit. */
  public void storedAs(CompiledCatalog catalog) {
    stored = catalog;
  }

  Optional<CompiledCatalog> stored() {
    return Optional.ofNullable(stored);
  }

  /** Takes the keys that Ruby collected: a JSON list of lists, each beginning with its kind. */
  public void finish(String json, LoadedRuby interpreter) {
    keysOf(Input.Type.VARIABLES);
    for (String[] key : Json.read(json.getBytes(UTF_8), String[][].class)) {
      if (key[0].equals("settings")) {
        keysOf(Input.Type.SETTINGS).add(List.of(key).subList(1, key.length));
      } else {
        keysOf(Input.Type.VARIABLES).add(List.of(key));
      }
    }
    if (code != null && !interpreter.agreesWith(code)) {
      keysOf(Input.Type.INTERPRETERS);
    }
    finished = true;
  }

  /** After Puppet has answered: takes the digests, or says why the catalog cannot be kept. */
  Optional<Uncacheable> conclude(@Nullable String compiledCodeId) {
    if (!finished || code == null || stored == null) {
      uncacheable("not-compiled", "the classifier puts " + certname + " in another environment");
      return Optional.ofNullable(uncacheable);
    }
    keysOf(Input.Type.RUNTIME);
    keysOf(Input.Type.TRUSTED);
    if (hiera != null) {
      keys.put(Input.Type.HIERA, HieraAnswers.named(hiera.questions()));
    }
    keys.put(Input.Type.DECLARATIONS, findings.declarable());
    keys.put(Input.Type.CODE, List.of(List.of(code.name())));
    keys.put(
        Input.Type.PATHS, outsideFiles.keySet().stream().map(p -> List.of(p.toString())).toList());
    keysOf(Input.Type.CODE_ID);
    world.assumeCodeId(compiledCodeId);
    keys.forEach((type, its) -> inputs.add(observe(type, its)));

    // Only now: what is still as it was before the compile was so when its digest was taken.
    if (hasMoved(code)) {
      uncacheable("changed", "the code changed during the compile");
    } else if (codeReads != null) {
      codeReads.shareValues();
    }
    outsideFiles.forEach(
        (path, before) -> {
          if (uncacheable == null && !OutsideFiles.digest(path).equals(before)) {
            uncacheable("changed", path + " changed during the compile");
          }
        });
    return Optional.ofNullable(uncacheable);
  }

  private Input observe(Input.Type type, List<List<String>> its) {
    Input input = world.observe(type, its);
    return type == Input.Type.CODE && codeReads != null
        ? new Input(input.type(), its, input.digest(), codeReads.finish())
        : input;
  }

  boolean sawCodeInFlux() {
    return (uncacheable != null && uncacheable.kind().matches("not-flushed|changed|environment"))
        || (code != null && hasMoved(code));
  }

  /** Puppet has answered. The wait for a JRuby does not count. */
  void stopTheClock() {
    millis = beganAt == 0 ? 0 : (System.nanoTime() - beganAt) / 1_000_000;
  }

  long millis() {
    return millis;
  }

  boolean readOutsideUnder(Path directory) {
    return outsideFiles.keySet().stream().anyMatch(path -> path.startsWith(directory));
  }

  List<Input> inputs() {
    return inputs;
  }

  private boolean hasMoved(CodeSnapshot from) {
    return server.environments().snapshot(from.name()).orElse(null) != from;
  }

  private boolean isCode(Path path) {
    return code != null && code.covers(path);
  }

  private List<List<String>> keysOf(Input.Type type) {
    return keys.computeIfAbsent(type, unused -> new ArrayList<>());
  }
}
