package flyloft.pdb;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.forwarding.Forwarding;
import flyloft.host.PuppetDbApi;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.puppet.PuppetSettings;
import flyloft.query.Queries;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.secrets.Keyring;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** PuppetDB's API on a real Postgres, without a host. One at a time, as it registers mbeans. */
final class TestApi implements AutoCloseable {
  static final String SERVER = "puppet.example.test";
  static final PuppetSettings PUPPET =
      new PuppetSettings(Map.of("certname", SERVER), Set.of(), Map.of(), Map.of(), "test");

  final Database database;
  final Inventory inventory;
  final PuppetDbApi api;
  private final Queries queries;

  TestApi(Settings settings) {
    database = Database.open(settings);
    Keyring keyring = Keyring.open(settings, database);
    inventory =
        new Inventory(InventorySettings.from(settings), database, keyring, Clock.systemUTC());
    queries = new Queries(settings, database);
    Forwarding forwarding = new Forwarding(settings, database, PUPPET);
    api =
        new PuppetDbApi(
            settings, PUPPET, Map.of(), database, keyring, inventory, queries, forwarding);
  }

  static Client client(String certname) {
    return new Client(certname, !certname.isEmpty(), null, "127.0.0.1");
  }

  /** As the server itself, on the TLS listener. */
  Reply send(Call call) {
    return send(Entrance.TLS, client(SERVER), call);
  }

  Reply get(String target) {
    return send(Call.get(target));
  }

  Reply send(Entrance entrance, Client client, Call call) {
    Map<String, String> headers = new HashMap<>(Map.of("host", "localhost:8080"));
    call.headers().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    String[] target = call.target().split("\\?", 2);
    Response response =
        api.handle(
            entrance,
            new Request(
                call.method(),
                target[0],
                target.length == 1 ? "" : target[1],
                headers,
                new ByteArrayInputStream(Objects.requireNonNullElse(call.body(), new byte[0])),
                client));
    try (InputStream body = response.body()) {
      return new Reply(call, response.status(), response.headers(), body.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> factNames(String certname) {
    return inventory.findFacts(certname).stream()
        .flatMap(facts -> facts.values().propertyStream())
        .map(Map.Entry::getKey)
        .toList();
  }

  List<String> column(String query) {
    return database.query(db -> db.createQuery(query).mapTo(String.class).list());
  }

  @Override
  public void close() {
    api.close();
    queries.close();
    database.close();
  }
}
