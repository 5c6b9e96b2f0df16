package flyloft.adapters.pe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.api.Adapter;
import flyloft.audit.Actor;
import flyloft.classify.Group;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.http.Response;
import flyloft.manifests.TestCode;
import java.util.List;
import java.util.Optional;

/** The adapters on a real Postgres, beside the native API. An apostrophe is a double quote. */
final class TestSite implements AutoCloseable {
  static final String ROOT = Group.ROOT_ID.toString();

  final Settings settings = TestPostgres.settings("");
  final TestCode code = new TestCode(settings);
  final TestApi api = new TestApi(settings);
  final Sender admin = api.user("admin", "*");
  private final List<Adapter> adapters = new PuppetEnterprise(api.services).adapters();

  record Reply(int status, String location, JsonNode json) {
    JsonNode is(int wanted) {
      assertThat(status).as("%s", json).isEqualTo(wanted);
      return json;
    }

    JsonNode refused(int wanted, String kind) {
      assertThat(is(wanted).path("kind").asText()).as("%s", json).isEqualTo(kind);
      assertThat(json.path("msg").asText()).isNotBlank();
      return json.required("details");
    }

    String id() {
      return location.substring(location.lastIndexOf('/') + 1);
    }
  }

  static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  /** {@code body} is JSON, or text with apostrophes. */
  Reply send(Sender sender, String root, String line, Object body) {
    byte[] bytes =
        body instanceof String text ? text.replace('\'', '"').getBytes(UTF_8) : Json.write(body);
    Response response =
        adapters.stream()
            .filter(adapter -> adapter.roots().contains(root))
            .findFirst()
            .orElseThrow()
            .handle(sender.request(line.replaceFirst(" ", " " + root + "/v1"), bytes));
    byte[] answer = response.readBody();
    return new Reply(
        response.status(),
        response.headers().getOrDefault("Location", ""),
        answer.length == 0 ? MissingNode.getInstance() : Json.read(answer));
  }

  Reply classifier(Sender sender, String line, Object body) {
    return send(sender, "/classifier-api", line, body);
  }

  Reply classifier(String line, Object body) {
    return classifier(admin, line, body);
  }

  JsonNode get(String path) {
    return classifier("GET " + path, "").is(200);
  }

  /** Gives its id. */
  String group(String name, String parent, String fields) {
    ObjectNode group = (ObjectNode) json("{'classes': {}}");
    group.put("name", name).put("parent", parent).setAll((ObjectNode) json("{" + fields + "}"));
    Reply reply = classifier("POST /groups", group);
    reply.is(303);
    return reply.id();
  }

  void removeGroups() {
    api.services
        .classifier()
        .groups(Caller.unlimited(Actor.SYSTEM), Optional.empty())
        .replaceAll(List.of());
  }

  /** The entries of the audit trail that the work adds, as actor, action and object. */
  List<String> audited(Runnable work) {
    String last = api.column("SELECT max(id) FROM audit").get(0);
    work.run();
    return api.column(
        "SELECT concat_ws(' ', actor, action, object) FROM audit WHERE id > "
            + last
            + " ORDER BY id");
  }

  @Override
  public void close() {
    api.close();
  }
}
