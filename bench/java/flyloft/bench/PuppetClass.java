package flyloft.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One class of a generated catalog, with its resources and edges in the terminus's form. */
final class PuppetClass {
  private final String title;
  private final String file;
  private final List<String> inheritedTags;
  private final List<ObjectNode> resources = new ArrayList<>();
  private final List<ObjectNode> edges = new ArrayList<>();
  private final ObjectNode self;

  /** A resource inherits the tags of the classes that led to it, so roles share none. */
  PuppetClass(String name, String role, String environment) {
    String[] parts = name.split("::", 2);
    title = capitalised(name);
    file =
        "/etc/puppetlabs/code/environments/%s/modules/%s/manifests/%s.pp"
            .formatted(environment, parts[0], parts.length == 1 ? "init" : parts[1]);
    inheritedTags =
        List.of(
            "class",
            name,
            parts[0],
            parts[parts.length - 1],
            "profile::" + parts[0],
            "profile",
            "role::" + role,
            "role",
            role,
            "node",
            "default");
    self = resource("Class", title);
    edge(reference("Stage", "main"), self, "contains");
  }

  String title() {
    return title;
  }

  ObjectNode parameters() {
    return self.withObject("/parameters");
  }

  /** The resources that an agent applies. */
  List<ObjectNode> applied() {
    return resources.stream().skip(1).filter(each -> !each.path("exported").asBoolean()).toList();
  }

  /** Adds a resource whose parameters are given as names and values in turn. */
  ObjectNode declare(String type, String name, Object... parameters) {
    ObjectNode resource = resource(type, name);
    resource.put("file", file).put("line", 7 * resources.size() + 12);
    for (int i = 0; i < parameters.length; i += 2) {
      resource
          .withObject("/parameters")
          .set((String) parameters[i], Json.MAPPER.valueToTree(parameters[i + 1]));
    }
    edge(self, resource, "contains");
    return resource;
  }

  void export(String type, String name, Object... parameters) {
    declare(type, name, parameters).put("exported", true);
  }

  void require(ObjectNode resource, ObjectNode needed) {
    resource.withObject("/parameters").put("require", text(needed));
    edge(needed, resource, "required-by");
  }

  void notifies(ObjectNode resource, ObjectNode notified) {
    resource.withObject("/parameters").put("notify", text(notified));
    edge(resource, notified, "notifies");
  }

  /** The resources as elements of a JSON array, each after a comma. */
  String resourcesJson() {
    return resources.stream().map(each -> "," + each).collect(Collectors.joining());
  }

  String edgesJson() {
    return edges.stream().map(each -> "," + each).collect(Collectors.joining());
  }

  private ObjectNode resource(String type, String name) {
    Set<String> tags = new LinkedHashSet<>(List.of(type.toLowerCase(Locale.ROOT)));
    if (name.matches("[a-z0-9_][a-z0-9_:.-]*")) {
      tags.add(name);
    }
    tags.addAll(inheritedTags);
    ObjectNode resource = reference(type, name);
    ArrayNode array = resource.putArray("tags");
    tags.forEach(array::add);
    resource.put("exported", false).putObject("parameters");
    resources.add(resource);
    return resource;
  }

  private void edge(ObjectNode source, ObjectNode target, String relationship) {
    ObjectNode edge = Json.object();
    edge.set("source", reference(source.path("type").asText(), source.path("title").asText()));
    edge.set("target", reference(target.path("type").asText(), target.path("title").asText()));
    edges.add(edge.put("relationship", relationship));
  }

  private static ObjectNode reference(String type, String name) {
    return Json.object().put("type", type).put("title", name);
  }

  private static String text(ObjectNode resource) {
    return resource.path("type").asText() + "[" + resource.path("title").asText() + "]";
  }

  private static String capitalised(String name) {
    return Stream.of(name.split("::"))
        .map(part -> Character.toUpperCase(part.charAt(0)) + part.substring(1))
        .collect(Collectors.joining("::"));
  }
}
