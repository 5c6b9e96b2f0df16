package flyloft.hiera;

import flyloft.hiera.model.Model;
import flyloft.http.Problem;
import flyloft.manifests.EnvironmentClasses;
import flyloft.manifests.Manifests;
import flyloft.manifests.PuppetClass.Parameter;
import flyloft.manifests.PuppetType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Models from the types of the class parameters that keys feed, as one environment has them now.
 */
public final class Derivation {
  private final String environment;
  private final EnvironmentClasses classes;

  /** Null is the server's own environment. */
  public Derivation(Manifests manifests, @Nullable String environment) {
    String name = environment == null ? manifests.defaultEnvironment() : environment;
    this.environment = name;
    classes =
        manifests
            .environment(name)
            .orElseThrow(
                () -> Problem.notFound("There is no environment '%.200s'".formatted(name)));
  }

  public Edit one(Snapshot now, String name) {
    Key key = now.key(name);
    if (isConverted(new Merging(now), key)) {
      throw Problem.invalid(
          "The key '%s' has a convert_to, so its parameter's type is not that of its values"
              .formatted(name));
    }
    return derived(key)
        .orElseThrow(
            () ->
                Problem.notFound(
                    "No class in the environment '%s' has a typed parameter that '%.200s' feeds"
                        .formatted(environment, name)));
  }

  /** For each key that has no model or a derived one, and feeds a parameter with a type. */
  public List<Edit> all(Snapshot now) {
    Merging merging = new Merging(now);
    return now.entries().stream()
        .map(Entry::key)
        .filter(key -> key.model() == null || !key.model().origin().isEmpty())
        .filter(key -> !isConverted(merging, key))
        .sorted(Comparator.comparing(Key::name))
        .flatMap(key -> derived(key).stream())
        .toList();
  }

  private static boolean isConverted(Merging merging, Key key) {
    for (Map<?, ?> options : merging.optionsOf(key.name())) {
      if (options.get("convert_to") != null && !Merging.makesSensitive(options)) {
        return true;
      }
    }
    return false;
  }

  private Optional<Edit> derived(Key key) {
    return classes
        .parameterFor(key.name())
        .filter(parameter -> !parameter.type().equals(PuppetType.ANY))
        .map(
            parameter ->
                Edit.put(
                    key.withModel(new Model(Model.Kind.TYPE, type(parameter), environment))
                        .withSensitive(key.sensitive() || parameter.type().isSensitive())));
  }

  // Puppet takes a null in the data as a wish for the parameter's default.
  private static String type(Parameter parameter) {
    PuppetType type = parameter.type();
    boolean widened = parameter.defaultSource() != null && !type.name().equals("Optional");
    return widened ? "Optional[" + type + "]" : type.toString();
  }
}
