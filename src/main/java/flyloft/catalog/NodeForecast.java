package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.catalog.Forecast.Verdict;
import flyloft.catalog.ProposedExports.Exporter;
import flyloft.code.CodeSnapshot;
import flyloft.http.Json;
import flyloft.secrets.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The making of one node's {@link Forecast}: its catalog as things are, and as they would be. */
final class NodeForecast {
  private static final CatalogDiff NO_DIFF = new CatalogDiff(List.of(), false);

  private final Forecaster forecaster;
  private final BackgroundCompiler compiler;
  private final Scenario scenario;
  private final String certname;
  private final String environment;
  private final List<String> causes = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> secrets = new ArrayList<>();
  private CatalogDiff diff = NO_DIFF;
  private int compiles;

  /** Ends the making early, with a reason. */
  private static final class Unknown extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unknown(String why) {
      super(why, null, false, false);
    }
  }

  NodeForecast(Forecaster forecaster, String certname, String environment) {
    this.forecaster = forecaster;
    this.certname = certname;
    this.environment = environment;
    compiler = forecaster.means.compiler();
    scenario = forecaster.scenario;
  }

  Forecast make() {
    forecaster.exports(certname, Optional.empty());
    try {
      Replay last =
          compiler
              .lastRequest(certname)
              .orElseThrow(() -> new Unknown("has never asked Flyloft for a catalog"));
      return make(new Replay(last.asker().in(environment), last.facts(), false));
    } catch (Unknown unknown) {
      return forecast(Verdict.UNKNOWN, String.valueOf(unknown.getMessage()));
    }
  }

  private Forecast make(Replay replay) {
    CodeSnapshot from = code(environment);
    World saved = scenario.asSaved(compiler.world(replay));
    Optional<CachedCatalog> cached = compiler.cached(replay, saved).hit();
    Optional<Replayed> compiled =
        cached.isEmpty() ? Optional.of(baseline(replay)) : Optional.empty();
    Optional<CachedCatalog> before = cached.or(() -> compiled.get().compilation().catalog());
    Reach reach = new Reach(forecaster, replay, saved);
    CodeSnapshot to = code(reach.environment());

    if (before.isPresent()) {
      forecaster.collects(certname, keys(before.get(), Input.Type.EXPORTS).toList());
      causes.addAll(reach.causes(before.get(), to));
      if (!from.name().equals(to.name())) {
        files.addAll(new SourcedFiles(from, to).changedIn(Resources.of(before.get())));
      }
    }
    // The trace of a compile that failed, or that ran unscreened Ruby, proves nothing.
    if (compiled.filter(done -> done.compilation().cacheable().isEmpty()).isPresent()) {
      causes.add(before.isEmpty() ? "it fails to compile now" : "it is uncacheable");
    }
    if (causes.isEmpty()) {
      return forecast(Verdict.UNAFFECTED, "");
    }

    Replayed tried = trial(replay, reach.moves(), from, to);
    Optional<CachedCatalog> after = tried.compilation().catalog();
    if (after.isEmpty()) {
      String error = plain(tried.error(), to);
      return before.isEmpty()
          ? forecast(Verdict.UNKNOWN, "fails to compile with or without the change: " + error)
          : forecast(Verdict.FAILS, error);
    }
    noteExports(before, after.get());
    if (before.isEmpty()) {
      notes.add("fails to compile now, and would compile");
      return forecast(Verdict.DIFFERS, "");
    }
    return compare(before.get(), after.get(), from, to);
  }

  private CodeSnapshot code(String name) {
    return forecaster
        .code(name)
        .orElseThrow(() -> new Unknown("this server lacks or cannot read the environment " + name));
  }

  private Replayed baseline(Replay replay) {
    if (!scenario.evenUncacheable()) {
      Optional<String> objection = forecaster.means.history().objection(certname, environment);
      if (objection.isPresent()) {
        throw new Unknown(objection.get());
      }
    }
    Replayed done = compile(replay, scenario::asSaved);
    Optional<Uncacheable> why = done.compilation().uncacheable();
    if (why.filter(it -> it.kind().equals("not-compiled")).isPresent()
        || done.compilation()
            .catalog()
            .filter(it -> !it.environment().equals(environment))
            .isPresent()) {
      throw new Unknown(
          "the classifier has moved it out of " + environment + " since its last run");
    }
    if (why.filter(CompileHistory::blamesTheCode).isPresent() && !scenario.evenUncacheable()) {
      throw new Unknown("uncacheable: " + why.get().describe());
    }
    return done;
  }

  private Replayed trial(Replay replay, boolean moves, CodeSnapshot from, CodeSnapshot to) {
    Optional<String> foreign = forecaster.foreignRuby(from, to);
    if (foreign.isPresent() && !scenario.loadsLibraries()) {
      throw new Unknown(
          "not compiled without load-libraries, as Puppet would keep "
              + foreign.get()
              + " for agents");
    }
    UnaryOperator<World> proposed = world -> scenario.asProposed(world, forecaster.exports());
    Replay forced = replay.forcedInto(to.name());
    boolean poses = !moves && !from.name().equals(to.name());
    Replayed done =
        compile(forced, world -> proposed.apply(world).posingAs(poses ? environment : null));
    // A path with $environment in it, as in a global hiera.yaml, leads back to the old code.
    if (poses && done.compilation().recording().readOutsideUnder(from.root())) {
      notes.add("compiled under the name " + to.name() + ", as it finds files by $environment");
      done = compile(forced, proposed);
    }
    if (!causes.contains("it is uncacheable")) {
      done.compilation()
          .uncacheable()
          .filter(CompileHistory::blamesTheCode)
          .ifPresent(why -> notes.add("would be uncacheable: " + why.describe()));
    }
    return done;
  }

  private Replayed compile(Replay replay, UnaryOperator<World> adjusted) {
    Replayed done =
        forecaster
            .compile(replay, adjusted)
            .orElseThrow(() -> new Unknown("not compiled: impact.max-compiles was reached"));
    compiles++;
    secrets.addAll(done.secrets());
    CodeSnapshot code = code(replay.environment());
    if (done.compilation().sawCodeInFlux()) {
      throw new Unknown(
          "Puppet did not compile " + code.name() + " as it is on disk: flush its cache");
    }
    return done;
  }

  private void noteExports(Optional<CachedCatalog> before, CachedCatalog after) {
    List<JsonNode> exported = ProposedExports.of(after);
    if (!exported
        .toString()
        .equals(before.map(ProposedExports::of).map(List::toString).orElse(""))) {
      forecaster.exports(certname, Optional.of(new Exporter(exported, List.copyOf(secrets))));
    }
    forecaster.collects(certname, keys(after, Input.Type.EXPORTS).toList());
    if (keys(after, Input.Type.EXPORTS).findAny().isPresent()) {
      secrets.addAll(forecaster.exports().secrets());
    }
  }

  private Forecast compare(
      CachedCatalog before, CachedCatalog after, CodeSnapshot from, CodeSnapshot to) {
    diff =
        CatalogDiff.between(
            relocated(before, to, from), relocated(after, to, from), compiler.redactor(secrets));
    if (after.inputs().stream().anyMatch(it -> it.type().equals(Input.Type.INTERPRETERS.label))) {
      String stale = "Puppet has loaded another copy of a module's Ruby library, and keeps it";
      if (!diff.hasChanges() && causes.contains(Reach.RUBY)) {
        throw new Unknown(stale);
      }
      notes.add(stale);
    }
    return forecast(diff.hasChanges() ? Verdict.DIFFERS : Verdict.SAME, "");
  }

  /** With one environment's directory in place of the other's, and nothing of a static catalog. */
  private static Resources relocated(CachedCatalog catalog, CodeSnapshot old, CodeSnapshot now) {
    Pattern root = Pattern.compile(Pattern.quote(old.root().toString()) + "(?!\\w)");
    String other = Matcher.quoteReplacement(now.root().toString());
    UnaryOperator<String> moved = json -> root.matcher(json).replaceAll(other);
    Resources resources =
        Resources.of(
            Json.read(moved.apply(new String(catalog.body().content(), UTF_8)).getBytes(UTF_8)),
            Json.read(moved.apply(ProposedExports.of(catalog).toString()).getBytes(UTF_8)));
    resources.byKey().values().forEach(resource -> resource.parameters().remove("(metadata)"));
    return resources;
  }

  private static Stream<List<String>> keys(CachedCatalog catalog, Input.Type type) {
    return catalog.inputs().stream()
        .filter(input -> input.type().equals(type.label))
        .flatMap(input -> input.keys().stream());
  }

  /** Without what would keep equal failures apart. */
  private String plain(String error, CodeSnapshot code) {
    return error
        .replaceFirst("^(Server Error: |Internal Server Error: )", "")
        .replace(" on node " + certname, "")
        .replace(code.root() + "/", "");
  }

  private Forecast forecast(Verdict verdict, String message) {
    boolean silent = message.isEmpty() && causes.isEmpty() && files.isEmpty();
    Redactor redactor = silent ? Redactor.NONE : compiler.redactor(secrets);
    return new Forecast(
        verdict,
        redactor.text(message),
        diff,
        causes.stream().map(redactor::text).toList(),
        files.stream().map(redactor::text).toList(),
        notes.stream().map(redactor::text).toList(),
        compiles);
  }
}
