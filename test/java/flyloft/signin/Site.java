package flyloft.signin;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One database, and servers on it whose {@code access} blocks may differ. */
final class Site implements AutoCloseable {
  final TestApi api;
  final Sender admin;

  private final Settings settings;
  private final List<TestApi> servers = new ArrayList<>();

  Site(String access) {
    settings = TestPostgres.settings("access {\n" + access + "\n}");
    api = new TestApi(settings);
    servers.add(api);
    admin = api.user("root", "*");
  }

  TestApi server(String access) {
    String shared = settings.read("database", "", all -> all.withoutPath("access").root().render());
    servers.add(
        new TestApi(
            Settings.parse(shared.replaceFirst("\\}\\s*$", "\naccess {\n" + access + "\n}}"))));
    return servers.get(servers.size() - 1);
  }

  /** Ends all servers but the first, as each holds connections. */
  void shrink() {
    while (servers.size() > 1) {
      servers.remove(1).close();
    }
  }

  static Answer signIn(Sender sender, String method, String user, String password) {
    return sender.send(
        "POST /sign-in/" + method, Json.write(Map.of("user", user, "password", password)));
  }

  /** Whoever holds the session or token that this answer gave. */
  Sender holder(Answer answer) {
    return api.token(answer.ok().path("secret").asText());
  }

  /** A team of the group's members, who may read the audit trail. */
  void auditors(String team, String group) {
    admin.send("POST /teams", Json.write(Map.of("name", team, "groups", List.of(group)))).ok();
    admin.send("POST /teams/" + team + "/grants", "{'permission': 'audit:read'}").ok();
  }

  List<String> groups(String user) {
    return admin
        .send("GET /users/" + user)
        .ok()
        .path("groups")
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  /** Each as its actor, way and reason. */
  List<String> refusals() {
    return api.column(
        "SELECT concat_ws('|', actor, via, details ->> 'reason') FROM audit WHERE action = 'sign-in.refuse' ORDER BY id");
  }

  void sql(String statement) {
    api.services.database().run(db -> db.execute(statement));
  }

  SignIn signIn() {
    return new SignIn(
        SignInSettings.checked(settings), api.services.database(), api.services.keyring());
  }

  @Override
  public void close() {
    servers.forEach(TestApi::close);
  }
}
