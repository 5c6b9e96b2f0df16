package flyloft.bench;

import static flyloft.bench.AgentRuns.ROLES;
import static flyloft.bench.Measurement.format;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.catalog.CatalogCopier;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.NodeCopier;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import flyloft.secrets.Secrets;
import java.io.IOException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Thousands of nodes, from one real compile for each role. Each has its own name, facts, cached
 * catalog and certificate. They are written straight to the database, so the server has seen none.
 */
final class SeededFleet implements AutoCloseable {
  private record Role(NodeCopier node, CatalogCopier catalog) {}

  private final Caller anonymous;
  private final List<KeyPair> keys;
  private final int puppet;
  private final Database database;
  private final DirectCa ca;
  private final List<Role> roles = new ArrayList<>();
  private int size;

  SeededFleet(Sandbox sandbox, List<KeyPair> keys, int puppet) throws IOException {
    this.keys = keys;
    this.puppet = puppet;
    anonymous = sandbox.anonymous();
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    database = Database.visit(settings);
    Keyring keyring = Keyring.open(settings, database);
    ca = new DirectCa(settings, database, keyring);
    ObjectNode serverFacts = serverFacts(sandbox);
    Secrets secrets = new Secrets(database, keyring);
    for (String role : ROLES) {
      String certname = host(role, 0) + ".example.test";
      SimulatedAgent agent = agent(certname, 0);
      agent.run();
      roles.add(
          database.query(
              db -> {
                NodeCopier node =
                    new NodeCopier(
                        db, keyring, secrets, InventorySettings.from(settings), certname);
                return new Role(node, new CatalogCopier(db, keyring, node.original(), serverFacts));
              }));
    }
  }

  private static ObjectNode serverFacts(Sandbox sandbox) {
    sandbox.writeCode("probe", "manifests/site.pp", "notify { 'a': message => $server_facts }");
    String name = "probe.example.test";
    // Without facts it is in no group, which would move it to production.
    var call = AgentCalls.catalog(name, Json.object(), "probe", UUID.randomUUID());
    ObjectNode facts =
        (ObjectNode) sandbox.admin().send(call).orThrow().json().findValue("message");
    return facts.without("environment");
  }

  /** Adds nodes until there are that many, and then lets Postgres come to rest. */
  void growTo(int nodes) throws InterruptedException {
    int first = size;
    new Load("seeding", nodes - first, 2, i -> add(first + i)).run();
    size = nodes;
    database.run(db -> db.execute("VACUUM ANALYZE"));
    database.run(db -> db.execute("CHECKPOINT"));
  }

  private void add(int index) {
    Role role = roles.get(index % ROLES.size());
    String original = host(ROLES.get(index % ROLES.size()), 0);
    UnaryOperator<String> rename = text -> text.replace(original, host(index));
    database.inTransaction(
        tx -> {
          tx.execute("SET LOCAL synchronous_commit = off");
          role.catalog().copy(tx, role.node().copy(tx, rename), rename);
        });
  }

  /** Counting from 0. The roles take turns. */
  SimulatedAgent agent(int index) {
    return agent(host(index) + ".example.test", index);
  }

  private SimulatedAgent agent(String certname, int index) {
    Identity identity = ca.issue(certname, keys.get(index % keys.size()));
    return new SimulatedAgent(certname, anonymous.as(identity), puppet);
  }

  private static String host(int index) {
    return host(ROLES.get(index % ROLES.size()), index + 1);
  }

  private static String host(String role, int number) {
    return format("%s%06d", role, number);
  }

  @Override
  public void close() {
    database.close();
  }
}
