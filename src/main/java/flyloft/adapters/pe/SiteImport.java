package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.adapters.pe.BuiltInGroups.BuiltIn;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupChange;
import flyloft.classify.GroupTree;
import flyloft.classify.Place;
import flyloft.classify.Place.Kind;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The groups of a Puppet Enterprise site, changed so that they give its nodes the same in Flyloft,
 * less Puppet Enterprise's own classes.
 */
public final class SiteImport {
  private static final Pattern OWN_CLASS =
      Pattern.compile("(puppet_enterprise|pe_repo|pe_patch|pe_install|pe_infrastructure)(::.+)?");
  private static final String INFRASTRUCTURE = "PE Infrastructure";

  private final GroupTree site;
  private final List<Group> groups = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** From the answer to {@code GET /classifier-api/v1/groups}. */
  public SiteImport(JsonNode exported) {
    site = SentGroups.replacing(GroupTree.EMPTY, SentGroups.all(exported));
    convert(site.root(), false);
  }

  /** What was changed or left out, for the operator. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Unless {@code replace}, it refuses to overwrite or remove a group. */
  public UnaryOperator<GroupTree> change(boolean replace) {
    return tree -> {
      if (!replace && (tree.all().size() > 1 || !tree.inherited(tree.root()).isEmpty())) {
        throw new Problem(409, "Flyloft has groups already. To overwrite them all, use --replace");
      }
      return tree.replacedBy(groups);
    };
  }

  /** Children first. Empty if the group is left out. */
  private Optional<Group> convert(Group original, boolean underInfrastructure) {
    boolean infrastructure = underInfrastructure || original.name().equals(INFRASTRUCTURE);
    List<Group> children = new ArrayList<>();
    site.childrenOf(original)
        .forEach(child -> convert(child, infrastructure).ifPresent(children::add));
    noteAllowList(original);
    Map<Place, JsonNode> places = original.content().places();
    Set<String> own = new TreeSet<>();
    places.keySet().stream()
        .map(Place::owner)
        .filter(OWN_CLASS.asMatchPredicate())
        .forEach(own::add);
    places.keySet().removeIf(place -> own.contains(place.owner()));
    boolean builtIn = BuiltIn.named(original.name()).isPresent();
    if ((infrastructure || builtIn)
        && places.isEmpty()
        && children.isEmpty()
        && !original.environmentTrumps()
        && !inheritsAnything(original)) {
      note(original, "left out, as it gave only Puppet Enterprise's own classes");
      return Optional.empty();
    }
    if (!own.isEmpty()) {
      note(original, "imported without " + String.join(", ", own));
    }
    Group group = holding(children, original.withContent(Content.of(places)));
    if (builtIn) {
      group =
          new GroupChange(group.name() + " (imported)", null, null, null, null, null, Content.EMPTY)
              .applyTo(group);
      note(original, "renamed to '" + group.name() + "'");
    }
    groups.add(group);
    return Optional.of(group);
  }

  // What the root gives reaches every node without it.
  private boolean inheritsAnything(Group group) {
    return site.inherited(group).entrySet().stream()
        .filter(it -> it.getKey().kind() != Kind.ENVIRONMENT)
        .filter(it -> !OWN_CLASS.matcher(it.getKey().owner()).matches())
        .anyMatch(it -> !site.root().equals(it.getValue().definedBy()));
  }

  /**
   * There, a group without a rule does not hold back its children. Here it must hold their nodes.
   */
  private Group holding(List<Group> children, Group group) {
    List<JsonNode> rules =
        children.stream().map(PinnedRule::of).flatMap(PinnedRule::alternatives).distinct().toList();
    List<String> pins = children.stream().flatMap(child -> child.pins().stream()).toList();
    if (group.rule() != null || !group.pins().isEmpty() || (rules.isEmpty() && pins.isEmpty())) {
      return group;
    }
    note(
        group,
        "had no rule, and now has its children's rules and pins. Widen it when you widen them");
    return SentGroups.named(
        group.name(),
        () ->
            SentGroups.checked(
                new PinnedRule(PinnedRule.joined("or", rules), pins).applyTo(group)));
  }

  private void noteAllowList(Group group) {
    for (BuiltIn builtIn : BuiltIn.values()) {
      String owner = builtIn.place().owner();
      Content content = group.content();
      Stream.of(content.classes().path(owner), content.configData().path(owner))
          .flatMap(JsonNode::propertyStream)
          .filter(
              it -> it.getKey().matches("client_(white|allow)list|(white|allow)listed_certnames"))
          .flatMap(it -> it.getValue().valueStream())
          .forEach(
              name ->
                  note(
                      group,
                      "allowed %s, who is not allowed here until 'allow-list add %s'"
                          .formatted(name, builtIn.list)));
    }
  }

  private void note(Group group, String text) {
    notes.add(group.name() + ": " + text);
  }
}
