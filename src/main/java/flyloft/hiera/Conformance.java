package flyloft.hiera;

import flyloft.hiera.model.Checker;
import flyloft.hiera.model.Leeway;
import flyloft.hiera.model.Model;
import flyloft.hiera.model.Models;
import flyloft.hiera.model.Violation;
import flyloft.http.Problem;
import flyloft.manifests.PuppetType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the values of a key that has a model against it. */
final class Conformance {
  private final Entry entry;
  private final Model model;
  private final Checker checker;

  Conformance(Models models, Entry entry) {
    this.entry = entry;
    model = Objects.requireNonNull(entry.key().model());
    try {
      checker = models.checker(model);
    } catch (Problem unusable) {
      throw Problem.invalid(
          "The model of " + entry.key().address() + " is unusable. " + unusable.getMessage());
    }
  }

  void requireOfAnswer(@Nullable Object answer, List<String> from) {
    Faults.refuse(
        "The answer does not fit its model",
        checker.check(answer, Leeway.NONE).stream()
            .map(violation -> describe(violation, culprits(violation, answer, from)))
            .toList());
  }

  /** The highest level that has the faulty part or, if that was merged, all that had a share. */
  private List<String> culprits(Violation violation, @Nullable Object answer, List<String> from) {
    List<?> path = violation.path();
    List<String> holders =
        from.stream()
            .filter(
                level -> {
                  Datum datum = entry.data().get(level);
                  return datum != null && Violation.exists(datum.value(), path);
                })
            .toList();
    Object part = Violation.at(answer, path);
    if (holders.isEmpty()) {
      return from;
    }
    // A merged array has other indexes than its parts.
    boolean merged =
        part instanceof Map
            || part instanceof List
            || path.stream().anyMatch(Integer.class::isInstance);
    return merged ? from : holders.subList(0, 1);
  }

  /** What is wrong with it under each of the options that its key may get, and so for good. */
  List<String> faults(Datum datum, List<Map<?, ?>> options) {
    List<Violation> found = List.of();
    for (Map<?, ?> each : options.isEmpty() ? List.<Map<?, ?>>of(Map.of()) : options) {
      found = violations(datum.value(), each.get("merge"));
      if (found.isEmpty()) {
        break;
      }
    }
    return found.stream().map(violation -> describe(violation, List.of(datum.level()))).toList();
  }

  private List<Violation> violations(@Nullable Object value, @Nullable Object merge) {
    Map<?, ?> settings =
        merge instanceof Map<?, ?> hash ? hash : Collections.singletonMap("strategy", merge);
    String knockout = Objects.toString(settings.get("knockout_prefix"), "");
    return switch (Objects.toString(settings.get("strategy"), "first")) {
      case "first", "default" -> checker.check(value, new Leeway(true, 0, ""));
      case "hash" -> checker.check(value, new Leeway(true, 1, ""));
      case "unique" -> checker.check(flat(value).toList(), new Leeway(true, 1, ""));
      default -> checker.check(value, new Leeway(true, Leeway.EVERY_DEPTH, knockout));
    };
  }

  private static Stream<@Nullable Object> flat(@Nullable Object value) {
    return value instanceof List<?> list
        ? list.stream().flatMap(Conformance::flat)
        : Collections.<@Nullable Object>singletonList(value).stream();
  }

  private String describe(Violation violation, List<String> levels) {
    Violation shown = entry.key().sensitive() ? withheld(violation) : violation;
    return "%s at level '%s', path %s: %s"
        .formatted(
            entry.key().address(), String.join("' + '", levels), shown.pointer(), shown.message());
  }

  // A hash's keys are part of the value, unless the model names them.
  private Violation withheld(Violation violation) {
    if (model.kind() == Model.Kind.PLUGIN) {
      return new Violation(violation.path(), "the plugin " + model.definition() + " refuses it");
    }
    return new Violation(
        violation.path().stream().map(step -> isNamed(step) ? step : "*").toList(),
        violation.message());
  }

  private boolean isNamed(Object step) {
    if (step instanceof Integer) {
      return true;
    }
    return model.kind() == Model.Kind.TYPE
        ? PuppetType.parse(model.definition()).toString().contains("'" + step + "'")
        : model.definition().contains("\"" + step + "\"");
  }
}
