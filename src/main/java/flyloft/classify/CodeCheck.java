package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import flyloft.classify.Place.Kind;
import flyloft.http.Problem;
import flyloft.manifests.EnvironmentClasses;
import flyloft.manifests.Manifests;
import flyloft.manifests.PuppetClass;
import flyloft.manifests.PuppetClass.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds groups against the code of their environments, for one piece of work. */
public final class CodeCheck {
  private static final Set<String> METAPARAMETERS =
      Set.of(
          "alias",
          "audit",
          "before",
          "loglevel",
          "noop",
          "notify",
          "require",
          "schedule",
          "stage",
          "subscribe",
          "tag");

  private final Manifests manifests;
  private final Map<String, Optional<EnvironmentClasses>> environments = new HashMap<>();

  public CodeCheck(Manifests manifests) {
    this.manifests = manifests;
  }

  /** What is wrong with the group's own environment, classes and parameters. */
  public List<String> faults(GroupTree tree, Group group) {
    return faults(tree, group, group.content().places(), group.environment() != null);
  }

  /** The group's own classes and class parameters that its environment does not have. */
  public List<Place> missing(GroupTree tree, Group group) {
    return group.content().places().keySet().stream()
        .filter(place -> place.kind() == Kind.CLASS || place.kind() == Kind.PARAMETER)
        .filter(
            place ->
                code(environment(tree, group))
                    .map(code -> fault(code, place, NullNode.getInstance()).isPresent())
                    .orElse(true))
        .toList();
  }

  /** Only what is new counts, so that code which has gone since blocks no other edit. */
  void requireNoNewFault(GroupTree before, GroupTree after, Group group) {
    Map<Place, JsonNode> places = group.content().places();
    Optional<Group> unmoved =
        before.find(group.id()).filter(old -> named(before, old).equals(named(after, group)));
    unmoved.ifPresent(old -> places.entrySet().removeAll(old.content().places().entrySet()));
    List<String> faults =
        faults(after, group, places, unmoved.isEmpty() && group.environment() != null);
    if (!faults.isEmpty()) {
      throw new Problem(
              422,
              "In the group '%s', %s. To save it all the same, use 'unchecked'"
                  .formatted(group.name(), String.join("; ", faults.stream().limit(10).toList())))
          .ofKind("missing-referents");
    }
  }

  private List<String> faults(
      GroupTree tree, Group group, Map<Place, JsonNode> places, boolean namesEnvironment) {
    if (!namesEnvironment && places.keySet().stream().allMatch(at -> at.kind() == Kind.VARIABLE)) {
      return List.of();
    }
    String environment = environment(tree, group);
    Optional<EnvironmentClasses> code = code(environment);
    if (code.isEmpty()) {
      return List.of("Flyloft finds no environment " + environment + " on this server");
    }
    List<String> faults = new ArrayList<>();
    places.forEach(
        (place, value) ->
            fault(code.get(), place, value)
                .ifPresent(fault -> faults.add(fault + " in the environment " + environment)));
    return faults.stream().distinct().toList();
  }

  private static Optional<String> fault(EnvironmentClasses code, Place place, JsonNode value) {
    if (place.kind() == Kind.VARIABLE) {
      return Optional.empty();
    }
    PuppetClass owner = code.find(place.owner()).orElse(null);
    if (owner == null) {
      return Optional.of("there is no class " + place.owner());
    }
    if (place.kind() == Kind.CLASS) {
      return Optional.empty();
    }
    Parameter parameter = owner.parameter(place.name()).orElse(null);
    if (parameter == null) {
      return place.kind() == Kind.PARAMETER && METAPARAMETERS.contains(place.name())
          ? Optional.empty()
          : Optional.of(
              "the class %s has no parameter %.100s".formatted(owner.name(), place.name()));
    }
    // Undef leaves a parameter to Hiera or its default, and Hiera may yet merge or interpolate.
    boolean open =
        value.isNull()
            || (place.kind() == Kind.CONFIG_DATA
                && (value.toString().contains("%{")
                    || (value.isContainerNode() && !Documents.isSensitive(value))));
    return open || parameter.type().mayAccept(value)
        ? Optional.empty()
        : Optional.of("the %s must be %.300s".formatted(place, parameter.type()));
  }

  /** With each new value that feeds a {@code Sensitive} parameter marked as such. */
  Group withSensitiveValues(GroupTree tree, Group group, Map<Place, JsonNode> old) {
    return group.withContent(
        group
            .content()
            .map(
                (place, value) ->
                    place.kind() == Kind.VARIABLE
                            || place.kind() == Kind.CLASS
                            || value.isNull()
                            || value.equals(old.get(place))
                            || Documents.isSensitive(value)
                            || !wantsSensitive(environment(tree, group), place)
                        ? value
                        : Documents.sensitive(value)));
  }

  private boolean wantsSensitive(String environment, Place place) {
    return code(environment)
        .flatMap(code -> code.parameterFor(place.owner() + "::" + place.name()))
        .filter(parameter -> parameter.type().isSensitive())
        .isPresent();
  }

  private Optional<EnvironmentClasses> code(String environment) {
    return environments.computeIfAbsent(environment, manifests::environment);
  }

  private String environment(GroupTree tree, Group group) {
    return named(tree, group).orElseGet(manifests::defaultEnvironment);
  }

  private static Optional<String> named(GroupTree tree, Group group) {
    return tree.lineage(group).stream()
        .flatMap(above -> Optional.ofNullable(above.environment()).stream())
        .reduce((farther, nearer) -> nearer)
        .filter(name -> !name.equals(Group.AGENT_SPECIFIED));
  }
}
