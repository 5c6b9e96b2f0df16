package flyloft.pdb;

import static flyloft.pdb.TestApi.client;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.access.AllowList;
import flyloft.access.AllowLists;
import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestUsers;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** /pdb for users, by token and by certificate. */
class GrantsTest {
  private static final Call NODES = Call.get("/pdb/query/v4/nodes");
  private static final Call METRICS = Call.get("/metrics/v2/list");
  private static final Call ARCHIVE = Call.get("/pdb/admin/v1/archive");

  private final Settings settings = TestPostgres.settings("");
  @AutoClose private final TestApi pdb = new TestApi(settings);

  @BeforeEach
  void load() {
    pdb.send(PdbCalls.facts("web", "{\"role\": \"web\"}")).orThrow();
    pdb.send(PdbCalls.facts("db", "{\"role\": \"db\"}")).orThrow();
  }

  private String user(String name, String... grants) {
    return TestUsers.add(settings, pdb.database, name, grants);
  }

  private Reply send(String token, Call call) {
    return pdb.send(Entrance.TLS, client(""), call.withHeader("Authorization", "Bearer " + token));
  }

  @Test
  void aLimitHoldsHoweverTheUserIsKnown() {
    String token = user("ann", "nodes:read if role = web");
    Call withToken = NODES.withHeader("X-Authentication", token);

    for (Reply reply :
        List.of(
            send(token, NODES),
            pdb.send(Entrance.HOST, client(""), withToken),
            pdb.send(Entrance.PLAIN, client(""), withToken),
            pdb.send(Entrance.HOST, client(TestApi.SERVER), withToken),
            pdb.send(Entrance.HOST, client("ann.example.test"), NODES))) {
      assertThat(reply.orThrow().json().findValuesAsText("certname")).containsExactly("web");
    }
    assertThat(Stream.of(METRICS, ARCHIVE, PdbCalls.facts("web", "{}")))
        .allSatisfy(call -> assertThat(send(token, call).status()).isEqualTo(403));
  }

  @Test
  void eachPermissionOpensOnlyItsOwnRoutes() {
    String reader = user("reader", "nodes:read");
    String writer = user("writer", "inventory:write");

    assertThat(send(reader, NODES).orThrow().json()).hasSize(2);
    send(reader, METRICS).orThrow();
    assertThat(send(reader, ARCHIVE).text()).contains("needs the permission inventory:write");
    assertThat(send(writer, NODES).text()).contains("needs the permission nodes:read");
    send(writer, PdbCalls.facts("new", "{}")).orThrow();
    assertThat(send("flyloft_guessed", NODES).status()).isEqualTo(401);
  }

  @Test
  void theRightToDeactivateOpensThatCommandAlone() {
    Call deactivate = PdbCalls.command("deactivate_node", 3, "web", "{\"certname\": \"web\"}");
    assertThat(send(user("team", "nodes:write if role = web"), deactivate).status()).isEqualTo(403);
    new AllowLists(settings, pdb.database)
        .edit(Caller.unlimited(Actor.SYSTEM), AllowList.PUPPETDB, state -> List.of("portal"));
    Function<Call, Reply> portal = call -> pdb.send(Entrance.TLS, client("portal"), call);

    assertThat(Stream.of(PdbCalls.facts("web", "{}"), PdbCalls.admin("clean", "[]"), ARCHIVE))
        .allSatisfy(call -> assertThat(portal.apply(call).text()).contains("inventory:write"));
    portal.apply(deactivate).orThrow();
    assertThat(portal.apply(NODES).json().findValuesAsText("certname")).containsExactly("db");
  }

  @Test
  void allButRoutineDataIsAudited() {
    String token = user("writer", "inventory:write");

    Stream.of(
            PdbCalls.facts("new", "{}"),
            PdbCalls.command(
                "configure_expiration",
                1,
                "web",
                "{\"certname\": \"web\", \"expire\": {\"facts\": false}}"),
            PdbCalls.command("deactivate_node", 3, "web", "{\"certname\": \"web\"}"),
            PdbCalls.admin("delete", "{\"certname\": \"db\"}"),
            PdbCalls.admin("clean", "[]"),
            ARCHIVE)
        .forEach(call -> send(token, call).orThrow());

    assertThat(
            pdb.column(
                "SELECT action || ' ' || object FROM audit WHERE actor = 'writer' ORDER BY id"))
        .containsExactly(
            "node.configure-expiration web",
            "node.deactivate web",
            "node.delete db",
            "inventory.clean *",
            "inventory.export archive");
  }
}
