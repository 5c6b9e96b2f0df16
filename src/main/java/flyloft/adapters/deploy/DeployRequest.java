package flyloft.adapters.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.deploy.Change;
import flyloft.deploy.Change.Action;
import flyloft.deploy.Deploys;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;

/** The body of {@code POST /api/v1/deploys}. Like Stagehand's agent, it ignores other fields. */
record DeployRequest(List<Change> changes, boolean waits) {
  static DeployRequest parse(byte[] body) {
    JsonNode json = Json.readSent(body, "The request");
    if (!json.isObject()) {
      throw Problem.invalid("The request must be a JSON object");
    }
    JsonNode environments = json.path("environments");
    int count = environments.isArray() ? environments.size() : 0;
    if (count == 0 || count > Deploys.MOST_ENVIRONMENTS) {
      throw wrong("environments", "give a list of 1 to " + Deploys.MOST_ENVIRONMENTS);
    }
    List<Change> changes = new ArrayList<>();
    for (JsonNode each : environments) {
      String field = "environments[" + changes.size() + "].";
      String name = environment(field + "name", text(each.path("name")));
      String commit = text(each.path("expected_sha"));
      if (changes.stream().anyMatch(earlier -> earlier.environment().equals(name))) {
        throw wrong(field + "name", "give each environment only once");
      } else if (!Change.isCommit(commit)) {
        throw wrong(field + "expected_sha", "give 40 hex digits in lower case");
      }
      changes.add(new Change(name, Action.HEAD, commit));
    }
    if (!json.path("wait").isBoolean()) {
      throw wrong("wait", "give true or false");
    }
    return new DeployRequest(changes, json.path("wait").asBoolean());
  }

  private static String text(JsonNode value) {
    return value.isTextual() ? value.asText() : "";
  }

  static String environment(String field, String name) {
    if (!name.matches("[a-z0-9_]+") || !Change.isEnvironment(name)) {
      throw wrong(field, "give up to 200 lower-case letters, digits and underscores");
    }
    return name;
  }

  /** {@link DeployApi#render} finds the field before the colon. */
  static Problem wrong(String field, String remedy) {
    return new Problem(422, field + ": " + remedy);
  }
}
