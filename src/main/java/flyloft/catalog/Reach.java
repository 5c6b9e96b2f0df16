package flyloft.catalog;

import flyloft.classify.Classification;
import flyloft.code.CodeSnapshot;
import flyloft.code.Dependency;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a scenario puts one node, and what it touches of the node's trace. */
final class Reach {
  static final String RUBY =
      "code: " + new Dependency(Dependency.Kind.RUBY, "", "", "", "", "").label();

  private final Forecaster forecaster;
  private final Scenario scenario;
  private final Replay replay;
  private final World saved;
  private final World proposed;
  private final Optional<String> regrouped;

  Reach(Forecaster forecaster, Replay replay, World saved) {
    this.forecaster = forecaster;
    this.replay = replay;
    this.saved = saved;
    scenario = forecaster.scenario;
    proposed = scenario.asProposed(forecaster.means.compiler().world(replay), forecaster.exports());
    regrouped = regrouped().filter(name -> !name.equals(replay.environment()));
  }

  // A conflict between groups is left to the compile, which says what it is.
  private Optional<String> regrouped() {
    try {
      return scenario.changes(Input.Type.CLASSIFIER)
          ? proposed.classified().classification().map(Classification::environment)
          : Optional.empty();
    } catch (Problem problem) {
      if (problem.retryAfter().isPresent()) {
        throw problem;
      }
      return Optional.empty();
    }
  }

  /** The environment whose code the node would get. */
  String environment() {
    return regrouped.or(() -> Optional.ofNullable(scenario.to())).orElse(replay.environment());
  }

  /** Whether {@code $environment} would be another. */
  boolean moves() {
    return regrouped.isPresent() || scenario.move();
  }

  /** Empty if a compile would give the same catalog. */
  List<String> causes(CachedCatalog catalog, CodeSnapshot to) {
    List<String> causes = new ArrayList<>();
    if (!to.name().equals(replay.environment())) {
      catalog
          .code()
          .ifPresentOrElse(
              use -> use.changesIn(to).forEach(file -> causes.add("code: " + file.label())),
              () -> causes.add("code"));
    }
    for (Input input : catalog.inputs()) {
      if (moves() && showsEnvironment(input)) {
        causes.add("the environment's name or directory");
      } else if (input.type().equals(Input.Type.EXPORTS.label)) {
        input.keys().stream()
            .filter(key -> forecaster.exports().differsFrom(forecaster.savedExports, key))
            .forEach(key -> causes.add("exports: " + key.get(0)));
      }
      Stream.of(Input.Type.HIERA, Input.Type.CLASSIFIER)
          .filter(type -> type.label.equals(input.type()) && scenario.changes(type))
          .filter(type -> proposed.firstChange(List.of(input)).isPresent())
          .forEach(type -> causes.addAll(named(input)));
    }
    return causes.stream().distinct().toList();
  }

  private List<String> named(Input changed) {
    List<String> names =
        Reading.changes(readings(saved, changed), readings(proposed, changed)).stream()
            .map(Reading.Change::describe)
            .toList();
    return names.isEmpty() ? List.of(changed.type()) : names;
  }

  private List<Reading> readings(World world, Input input) {
    return new Readings(forecaster.means.server(), world, replay.facts().values())
        .of(List.of(input));
  }

  private static boolean showsEnvironment(Input input) {
    if (!input.type().equals(Input.Type.VARIABLES.label)) {
      return input.type().equals(Input.Type.SETTINGS.label);
    }
    return input.keys().stream()
        .filter(key -> !key.get(0).equals("bound"))
        .map(key -> String.join(".", key.subList(1, key.size())))
        .anyMatch(path -> path.matches("|environment|server_facts(\\.environment)?"));
  }
}
