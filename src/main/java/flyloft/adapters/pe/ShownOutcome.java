package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Assignment;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.Outcome;
import flyloft.classify.Place;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.rules.Rule;
import flyloft.rules.Subject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A node's classification in Puppet Enterprise's forms, without secrets. */
record ShownOutcome(ShownGroups groups, Subject node, Outcome outcome) {
  /** Refuses with 500 if there is a conflict. */
  ObjectNode classification() {
    try {
      var unused = outcome.classification();
    } catch (Problem conflict) {
      throw conflict.ofKind("classification-conflict").withDetails(conflicts());
    }
    ObjectNode json = merged().put("name", node.name());
    json.set("parameters", json.remove("variables"));
    return json.putPOJO("groups", outcome.groups().stream().map(Group::id).toList());
  }

  ObjectNode explanation() {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.putObject("node_as_received")
        .put("name", node.name())
        .putPOJO("fact", node.facts())
        .putPOJO("trusted", node.trusted());
    json.set("match_explanations", matches());
    ObjectNode leaves = json.putObject("leaf_groups");
    ObjectNode inherited = json.putObject("inherited_classifications");
    for (Group leaf : outcome.leaves()) {
      leaves.set(leaf.id().toString(), groups.one(leaf));
      inherited.set(leaf.id().toString(), groups.inherited(leaf));
    }
    return outcome.conflicts().isEmpty()
        ? json.set("final_classification", merged())
        : json.set("conflicts", conflicts());
  }

  private ObjectNode merged() {
    Map<Place, JsonNode> places = new LinkedHashMap<>();
    outcome.assignments().forEach((place, given) -> places.put(place, given.get(0).value()));
    JsonNode environment = places.get(Place.ENVIRONMENT);
    return groups
        .values(places)
        .put("environment", environment == null ? Group.AGENT_SPECIFIED : environment.asText());
  }

  private ObjectNode conflicts() {
    Map<Place, JsonNode> places = new LinkedHashMap<>();
    outcome
        .conflicts()
        .forEach(
            (place, given) ->
                places.put(
                    place,
                    Json.MAPPER
                        .createArrayNode()
                        .addAll(given.stream().map(this::source).toList())));
    Content content = Content.of(places);
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.set("environment", places.get(Place.ENVIRONMENT));
    json.set("classes", content.classes());
    json.set("config_data", content.configData());
    json.set("variables", content.variables());
    return json.removeIf(JsonNode::isEmpty);
  }

  private JsonNode source(Assignment given) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.set("value", groups.redactor().data(given.value()));
    json.set("from", groups.one(Objects.requireNonNull(given.from())));
    return json.set("defined_by", groups.one(Objects.requireNonNull(given.definedBy())));
  }

  /** Each of the node's groups, by id, with what its rule saw. Other nodes' pins are left out. */
  JsonNode matches() {
    ObjectNode json = Json.MAPPER.createObjectNode();
    for (Group group : outcome.groups()) {
      List<String> pin = group.pins().contains(node.name()) ? List.of(node.name()) : List.of();
      JsonNode rule = Objects.requireNonNull(new PinnedRule(group.rule(), pin).written());
      json.set(group.id().toString(), explained(rule));
    }
    return json;
  }

  private JsonNode explained(JsonNode written) {
    Rule rule = Rule.parse(written);
    ObjectNode json = Json.MAPPER.createObjectNode().put("value", rule.matches(node));
    ArrayNode form = json.putArray("form").add(written.get(0));
    if (rule instanceof Rule.Comparison comparison) {
      String seen = comparison.field().textIn(node);
      form.addObject()
          .putPOJO("path", written.get(1))
          .put("value", seen == null ? null : groups.redactor().text(seen));
      form.add(written.get(2));
    } else {
      written.valueStream().skip(1).map(this::explained).forEach(form::add);
    }
    return json;
  }
}
