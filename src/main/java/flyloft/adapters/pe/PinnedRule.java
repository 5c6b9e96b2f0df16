package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.classify.Group;
import flyloft.http.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A group's rule and pins. Puppet Enterprise writes each pin as a term of a top-level "or". */
record PinnedRule(@Nullable JsonNode rule, List<String> pins) {
  static PinnedRule of(Group group) {
    return new PinnedRule(group.rule(), group.pins());
  }

  static PinnedRule parse(@Nullable JsonNode written) {
    if (written == null || !isOr(written) || terms(written).noneMatch(PinnedRule::isPin)) {
      return new PinnedRule(written, List.of());
    }
    List<JsonNode> others = terms(written).filter(term -> !isPin(term)).toList();
    return new PinnedRule(
        others.size() == 1 && !isOr(others.get(0)) ? others.get(0) : joined("or", others),
        terms(written).filter(PinnedRule::isPin).map(pin -> pin.get(2).asText()).toList());
  }

  /** Null if it holds no node. */
  @Nullable JsonNode written() {
    if (pins.isEmpty()) {
      return rule;
    }
    Stream<JsonNode> pinned =
        pins.stream().map(pin -> Json.MAPPER.createArrayNode().add("=").add("name").add(pin));
    return joined("or", Stream.concat(alternatives(), pinned).toList());
  }

  /** The terms of the rule if it is an "or", and otherwise the rule itself. */
  Stream<JsonNode> alternatives() {
    return rule != null && isOr(rule) ? terms(rule) : Stream.ofNullable(rule);
  }

  /** Null without any terms. */
  static @Nullable JsonNode joined(String operator, List<JsonNode> terms) {
    return terms.isEmpty() ? null : Json.MAPPER.createArrayNode().add(operator).addAll(terms);
  }

  Group applyTo(Group group) {
    return new Group(
        group.id(),
        group.name(),
        group.description(),
        group.parent(),
        group.environment(),
        group.environmentTrumps(),
        rule,
        pins,
        group.content(),
        group.serialNumber(),
        group.lastEdited());
  }

  /** What its clients take for the group's pins, which includes such terms of its own rule. */
  static List<String> shownPins(Group group) {
    return parse(of(group).written()).pins();
  }

  static Group unpinning(Group group, Set<String> nodes) {
    PinnedRule shown = parse(of(group).written());
    return shown.pins().stream().anyMatch(nodes::contains)
        ? shown.applyTo(group).unpinning(nodes)
        : group;
  }

  private static boolean isOr(JsonNode rule) {
    return rule.path(0).asText().equals("or");
  }

  private static Stream<JsonNode> terms(JsonNode rule) {
    return rule.valueStream().skip(1);
  }

  private static boolean isPin(JsonNode term) {
    return term.size() == 3
        && term.path(0).asText().equals("=")
        && term.path(1).asText().equals("name")
        && term.path(2).isTextual();
  }
}
