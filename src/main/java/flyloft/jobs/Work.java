package flyloft.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import flyloft.secrets.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A definition with its checked values: what each node of a job is asked to do. */
record Work(
    JobDefinition definition, Map<String, JsonNode> parameters, Map<String, JsonNode> variables) {

  static Work of(JobDefinition definition, Order order) {
    Map<String, JsonNode> parameters = new TreeMap<>(order.parameters());
    Map<String, JsonNode> variables = new TreeMap<>(order.variables());
    for (String setting : order.set()) {
      String[] parts = setting.split("=", 2);
      JobParameter.require(parts.length == 2, "set", "takes NAME=VALUE");
      JobParameter variable = definition.variables().get(parts[0]);
      JobParameter declared = variable == null ? definition.parameters().get(parts[0]) : variable;
      JsonNode value = declared == null ? NullNode.getInstance() : declared.read(parts[1]);
      JsonNode earlier = (variable == null ? parameters : variables).put(parts[0], value);
      JobParameter.require(earlier == null, parts[0], "is given twice");
    }
    complete(definition.parameters(), parameters);
    complete(definition.variables(), variables);
    return new Work(definition, parameters, variables);
  }

  private static void complete(Map<String, JobParameter> declared, Map<String, JsonNode> given) {
    for (String name : given.keySet()) {
      JobParameter.require(
          declared.containsKey(name), name, "is unknown; there are " + declared.keySet());
    }
    declared.forEach(
        (name, parameter) -> {
          JsonNode value = given.containsKey(name) ? given.get(name) : parameter.preset();
          JobParameter.require(value != null || !parameter.required(), name, "is missing");
          if (value != null) {
            parameter.check(name, value);
            given.put(name, value);
          }
        });
  }

  /** For its sensitive values. */
  Redactor redactor() {
    List<String> secrets = new ArrayList<>();
    forEachValue(
        (name, value) -> {
          if (isHidden(name)) {
            secrets.add(value.asText());
          }
        });
    return secrets.isEmpty() ? Redactor.NONE : Redactor.of(secrets);
  }

  /** Parameters and variables, as people may see them. */
  ObjectNode shown(Redactor known) {
    Redactor all = known.and(redactor());
    ObjectNode shown = Json.MAPPER.createObjectNode();
    forEachValue(
        (name, value) ->
            shown.set(name, isHidden(name) ? TextNode.valueOf(Redactor.MARKER) : all.data(value)));
    return shown;
  }

  private void forEachValue(BiConsumer<String, JsonNode> action) {
    parameters.forEach(action);
    variables.forEach(action);
  }

  private boolean isHidden(String name) {
    JobParameter declared =
        definition.parameters().getOrDefault(name, definition.variables().get(name));
    return declared != null && declared.hidden();
  }
}
