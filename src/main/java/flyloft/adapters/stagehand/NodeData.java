package flyloft.adapters.stagehand;

import static flyloft.access.Permission.NODEDATA_READ;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.api.Adapter.Admitted;
import flyloft.classify.Classification;
import flyloft.classify.Classifier;
import flyloft.classify.Classifying;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupTree;
import flyloft.classify.Outcome;
import flyloft.endpoints.Services;
import flyloft.hiera.Values;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.inventory.Submissions;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import flyloft.rules.Subject;
import flyloft.yaml.YamlWriter;
import java.util.Comparator;

/** A node's classification and external data, by its stored facts if it has any. */
record NodeData(Services services, StagehandSettings settings) {
  /** No class and no interpolation method has this name, so a compile that meets it fails. */
  static final String WITHHELD = "redacted_by_flyloft";

  Response enc(Admitted call) {
    Classifying classifying = classifying();
    Classification given =
        classifying.of(subject(call, classifying)).orElse(Classification.NOTHING);
    Content content = given.content();
    ObjectNode real = Json.MAPPER.createObjectNode();
    real.set("classes", content.classes());
    real.set("parameters", content.variables());
    ObjectNode answer = (ObjectNode) unwrapped(real);
    if (withholds(call.caller(), real)) {
      answer = (ObjectNode) redacted(real);
      answer.withObjectProperty("classes").putObject(WITHHELD);
    }
    if (given.environment() != null) {
      answer.put("environment", given.environment());
    }
    return Response.of(
        200, "application/yaml", YamlWriter.write(Values.of(answer)).getBytes(UTF_8));
  }

  Response external(Admitted call) {
    Classifying classifying = classifying();
    Subject node = subject(call, classifying);
    ObjectNode data = classifying.externalData(node.name());
    if (withholds(call.caller(), data)) {
      throw new Problem(
          403, "This data holds a secret, and flyloft.stagehand.reveal-to does not list you");
    }
    GroupTree tree = classifying.tree();
    Outcome outcome = tree.outcome(node);
    ObjectNode answer = Json.MAPPER.createObjectNode().set("data", data);
    outcome.groups().stream()
        .filter(group -> !group.isRoot())
        .map(Group::name)
        .sorted()
        .forEach(answer.putArray("groups")::add);
    String primary =
        data.path("primary_group").isTextual()
            ? data.path("primary_group").asText()
            : deepest(tree, outcome);
    // Hiera parses Stagehand's levels as URIs, and a space there would fail every lookup.
    return Response.json(200, answer.put("primary_group", primary.replaceAll("[^\\w.-]", "_")));
  }

  private static String deepest(GroupTree tree, Outcome outcome) {
    return outcome.leaves().stream()
        .filter(group -> !group.isRoot())
        .min(
            Comparator.comparing((Group group) -> -tree.lineage(group).size())
                .thenComparing(Group::name))
        .map(Group::name)
        .orElse("");
  }

  /** The groups' config_data by Hiera key, if the caller may have this node's classification. */
  ObjectNode configData(Caller caller, String certname) {
    ObjectNode keys = Json.MAPPER.createObjectNode();
    if (Classifier.isEnabled(services.settings()) && mayRead(caller, certname)) {
      Classifying classifying = classifying();
      classifying
          .tree()
          .classify(subject(certname, classifying))
          .content()
          .configData()
          .forEachEntry(
              (owner, data) ->
                  data.forEachEntry((name, value) -> keys.set(owner + "::" + name, value)));
    }
    return keys;
  }

  // An empty answer would be taken for the truth.
  private Classifying classifying() {
    if (!Classifier.isEnabled(services.settings())) {
      throw new Problem(403, "Classification is switched off (flyloft.classification.enabled)");
    }
    Classifying classifying = services.classifier().forRequest();
    classifying.leaveOutPuppetsEnc();
    return classifying;
  }

  private Subject subject(Admitted call, Classifying classifying) {
    String certname = Submissions.certname(call.name("node"));
    if (!mayRead(call.caller(), certname)) {
      throw new Problem(403, "This needs " + NODEDATA_READ + " for the node " + certname);
    }
    return subject(certname, classifying);
  }

  private Subject subject(String certname, Classifying classifying) {
    return classifying.subject(certname, services.inventory().findFacts(certname));
  }

  private boolean mayRead(Caller caller, String certname) {
    if (!caller.hasSome(NODEDATA_READ)) {
      return false;
    }
    NodeScope scope = caller.nodes(NODEDATA_READ);
    return scope.isAll() || new Rows(services.queries(), scope).hasNode(certname);
  }

  private boolean withholds(Caller caller, JsonNode value) {
    return !settings.reveals(caller) && !redacted(value).equals(value);
  }

  private JsonNode redacted(JsonNode value) {
    return services.inventory().secrets().current().redactor().data(value);
  }

  /** Neither an ENC's YAML nor Hiera's data can spell a Sensitive. */
  static JsonNode unwrapped(JsonNode value) {
    if (Content.isSensitive(value)) {
      return unwrapped(value.path("__pvalue"));
    } else if (value.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(value.valueStream().map(NodeData::unwrapped).toList());
    } else if (!value.isObject()) {
      return value;
    }
    ObjectNode plain = Json.MAPPER.createObjectNode();
    value.forEachEntry((name, inner) -> plain.set(name, unwrapped(inner)));
    return plain;
  }
}
