package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.CodeCheck;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupTree;
import flyloft.classify.Place;
import flyloft.classify.Place.Kind;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.secrets.Redactor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes groups in Puppet Enterprise's form, without their secrets. */
record ShownGroups(GroupTree tree, Redactor redactor) {
  private static final String DELETED = "puppetlabs.classifier/deleted";

  ShownGroups(Services services, GroupTree tree) {
    this(tree, services.inventory().secrets().current().redactor());
  }

  ObjectNode one(Group group) {
    GroupEnvironment environment = GroupEnvironment.of(tree, group);
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("id", group.id().toString())
            .put("name", group.name())
            .put("parent", group.parent().toString())
            .put("environment", environment.name())
            .put("environment_trumps", environment.trumps())
            .put("serial_number", group.serialNumber())
            .put("last_edited", group.lastEdited().toString());
    if (!group.description().isEmpty()) {
      json.put("description", group.description());
    }
    Optional.ofNullable(PinnedRule.of(group).written()).ifPresent(rule -> json.set("rule", rule));
    return json.setAll(values(group.content().places()));
  }

  /** The environment and the values that it sets or inherits. */
  ObjectNode inherited(Group group) {
    Map<Place, JsonNode> places = new LinkedHashMap<>();
    tree.inherited(group).forEach((place, given) -> places.put(place, given.value()));
    return values(places).put("environment", GroupEnvironment.of(tree, group).name());
  }

  ObjectNode values(Map<Place, JsonNode> places) {
    Content content = Content.of(places).map((place, value) -> redactor.data(value));
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.set("classes", content.classes());
    json.set("config_data", content.configData());
    return json.set("variables", content.variables());
  }

  /** Adds {@code deleted} if the code no longer has some of the group's classes or parameters. */
  void markDeleted(ObjectNode json, Group group, CodeCheck code) {
    List<Place> missing;
    try {
      missing = code.missing(tree, group);
    } catch (Problem unreadable) {
      // A manifest that cannot be read must not hide the groups.
      return;
    }
    for (Place place : missing) {
      ObjectNode owner = json.withObjectProperty("deleted").withObjectProperty(place.owner());
      if (place.kind() == Kind.CLASS) {
        owner.put(DELETED, true);
      } else {
        owner.putIfAbsent(DELETED, BooleanNode.FALSE);
        owner
            .putObject(place.name())
            .put(DELETED, true)
            .set("value", json.path("classes").path(place.owner()).get(place.name()));
      }
    }
  }
}
