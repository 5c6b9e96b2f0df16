package flyloft.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.access.Teams;
import flyloft.access.Users;
import flyloft.api.Api;
import flyloft.api.OpenApi;
import flyloft.audit.Actor;
import flyloft.ca.Administration;
import flyloft.classify.Classifier;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.hiera.Hiera;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.http.Precondition;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.manifests.Manifests;
import flyloft.puppet.SavedSettings;
import flyloft.query.Queries;
import flyloft.secrets.Keyring;
import java.io.ByteArrayInputStream;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The API on a real Postgres, without a server. Each answer is held against the OpenAPI document.
 */
public final class TestApi implements AutoCloseable {
  private static final ObjectNode DOCUMENT = OpenApi.of(Endpoints.all());
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private static final String ADDRESS = "192.0.2.7";

  public final Services services;
  private final Api<Services> api;

  public TestApi() {
    this(TestPostgres.settings(""));
  }

  /** The same settings again give a second server. */
  public TestApi(Settings settings) {
    Database database = Database.open(settings);
    Keyring keyring = Keyring.open(settings, database);
    Inventory inventory =
        new Inventory(InventorySettings.from(settings), database, keyring, Clock.systemUTC());
    services =
        new Services(
            settings,
            database,
            keyring,
            inventory,
            new Queries(settings, database),
            new Manifests(settings),
            new Classifier(
                settings, database, keyring, inventory.secrets(), SavedSettings.read(settings)),
            new Hiera(settings, database, keyring),
            () ->
                Optional.of(
                    Administration.withoutServer(
                        settings, database, keyring, inventory::deactivateIfKnown)));
    api = new Api<>(Endpoints.all(), services, new Callers(database)::identify, 1 << 20);
  }

  /** A status, headers and JSON. */
  public record Answer(int status, Map<String, String> headers, JsonNode json) {
    public JsonNode ok() {
      assertThat(status).as("%s", json).isBetween(200, 299);
      return json;
    }

    public void refused(int wanted, String cause) {
      assertThat(status).as("%s", json).isEqualTo(wanted);
      assertThat(json.path("detail").asText()).contains(cause);
    }

    /** One field of each item of a page. */
    public List<String> items(String field) {
      return ok().path("items").valueStream().map(item -> item.path(field).asText()).toList();
    }
  }

  /** Someone who sends requests. */
  public final class Sender {
    private final Client client;
    private final Map<String, String> headers;

    private Sender(Client client, Map<String, String> headers) {
      this.client = client;
      this.headers = headers;
    }

    public Sender with(String lowerCaseHeader, String value) {
      Map<String, String> more = new HashMap<>(headers);
      more.put(lowerCaseHeader, value);
      return new Sender(client, more);
    }

    public Sender from(String address) {
      return new Sender(new Client(client.name(), client.authenticated(), null, address), headers);
    }

    /** For a handler other than the API's. {@code line} has the whole path. */
    public Request request(String line, byte[] body) {
      String[] parts = line.split("[ ?]", 3);
      String query = parts.length > 2 ? parts[2] : "";
      return new Request(
          parts[0], parts[1], query, headers, new ByteArrayInputStream(body), client);
    }

    /** {@code line} is like {@code GET /users?limit=1}. */
    public Answer send(String line) {
      return send(line, "");
    }

    /** In {@code body}, an apostrophe stands for a double quote. */
    public Answer send(String line, String body) {
      return send(line, body.replace('\'', '"').getBytes(UTF_8));
    }

    public Answer send(String line, byte[] body) {
      String[] parts = line.split("[ ?]", 3);
      Response response = api.handle(request(line.replaceFirst(" ", " " + Api.ROOT), body));
      byte[] bytes = response.readBody();
      String type = response.headers().getOrDefault("Content-Type", "").split(";")[0];
      JsonNode json = type.endsWith("json") ? Json.read(bytes) : MissingNode.getInstance();
      Answer answer = new Answer(response.status(), response.headers(), json);
      conform(parts[0], parts[1], type, answer);
      return answer;
    }
  }

  private static void conform(String method, String path, String mediaType, Answer answer) {
    JsonNode responses =
        DOCUMENT
            .path("paths")
            .propertyStream()
            .filter(entry -> path.matches(entry.getKey().replaceAll("\\{\\w+}", "[^/]+")))
            .map(entry -> entry.getValue().path(method.toLowerCase(Locale.ROOT)).path("responses"))
            .filter(JsonNode::isObject)
            .findFirst()
            .orElse(null);
    if (responses == null) {
      assertThat(answer.status).as("an undocumented route").isIn(404, 405);
    } else if (!responses.has(answer.status / 100 + "XX")) {
      JsonNode response = responses.required(answer.status < 400 ? "" + answer.status : "default");
      if (answer.status != 204) {
        ObjectNode schema =
            response.required("content").required(mediaType).get("schema").deepCopy();
        schema.set("components", DOCUMENT.get("components"));
        assertThat(SCHEMAS.getSchema(schema).validate(answer.json)).as("%s", answer).isEmpty();
      }
    }
  }

  public Sender anonymous() {
    return new Sender(
        new Client("", false, null, ADDRESS), Map.of("content-type", "application/json"));
  }

  public Sender certificate(String certname) {
    return new Sender(new Client(certname, true, null, ADDRESS), anonymous().headers);
  }

  public Sender token(String secret) {
    return anonymous().with("authorization", "Bearer " + secret);
  }

  /** A new user, in a new team of the same name. A grant is a permission, and maybe " if RULE". */
  public Sender user(String name, String... grants) {
    Actor actor = Actor.SYSTEM;
    services.teams().add(actor, name, new Teams.Change(null, null));
    for (String grant : grants) {
      String[] parts = grant.split(" if ", 2);
      JsonNode rule = parts.length == 1 ? null : Json.MAPPER.valueToTree(parts[1]);
      services.teams().grant(actor, name, parts[0], rule, null, Precondition.NONE);
    }
    services
        .users()
        .add(actor, name, new Users.Change(null, null, null, null), null, List.of(name));
    return token(services.tokens().issue(Caller.unlimited(actor), name, "", null, null).secret());
  }

  public List<String> column(String query) {
    return services.database().query(db -> db.createQuery(query).mapTo(String.class).list());
  }

  @Override
  public void close() {
    services.queries().close();
    services.database().close();
  }
}
