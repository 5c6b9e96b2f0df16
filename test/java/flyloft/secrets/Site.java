package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.forwarding.ForwardingQueue;
import flyloft.http.Json;
import flyloft.inventory.CommandType;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.query.NodeScope;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** One server with the API, and a second that nodes write to, on one database. */
final class Site implements AutoCloseable {
  private static final Instant NOON = Instant.parse("2030-01-10T12:00:00Z");

  private static final String FACTS =
      """
      {'values': {'token': '@', 'nested': {'@-a': ['@', 1.0], '@-b': null}, '@': null, 'role': 'web',
        'uptime': 'up since @'}, 'package_inventory': [['@', '1', 'apt'], ['bash', '5', 'apt']]}""";

  private static final String CATALOG =
      """
      {'version': 'v-@', 'code_id': '@', 'resources': [
        {'type': 'Notify', 'title': '@', 'tags': ['@'], 'exported': true, 'file': '/@.pp', 'line': 1,
         'parameters': {'message': {'@': ['is @']}}},
        {'type': 'Notify', 'title': 'plain', 'tags': [], 'exported': false, 'parameters': {}}],
       'edges': [{'source': {'type': 'Notify', 'title': '@'}, 'relationship': 'before',
         'target': {'type': 'Notify', 'title': 'plain'}}]}""";

  private static final String REPORT =
      """
      {'puppet_version': '7', 'report_format': 12, 'configuration_version': 'v-@', 'status': 'changed',
       'start_time': '2030-01-10T11:00:00Z', 'end_time': '2030-01-10T11:00:01Z',
       'logs': [{'message': '+password = @', 'level': 'notice', 'tags': ['@'], 'source': '/@'}],
       'metrics': [{'category': 'time', 'name': 'total', 'value': 0.00001}],
       'resources': [{'resource_type': 'Notify', 'resource_title': '@', 'skipped': false,
         'timestamp': '2030-01-10T11:00:00Z', 'containment_path': ['Notify[@]'], 'events': [
           {'status': 'success', 'timestamp': '2030-01-10T11:00:00Z', 'property': 'message',
            'old_value': null, 'new_value': ['@'], 'message': 'now @'}]}]}""";

  final Settings settings;
  final TestApi api;
  final Database database;
  final Keyring keyring;
  final Inventory inventory;

  Site(String moreSettings, String... forwardTo) {
    settings = TestPostgres.settings("inventory.volatile-facts: [uptime]\n" + moreSettings);
    api = new TestApi(settings);
    database = api.services.database();
    keyring = api.services.keyring();
    inventory =
        new Inventory(
            InventorySettings.from(settings),
            database,
            keyring,
            Clock.fixed(NOON, ZoneOffset.UTC),
            new ForwardingQueue(List.of(forwardTo)));
  }

  /** Everything that a node can have stored, with the value in every place that takes one. */
  void run(String certname, int minute, String value) {
    facts(certname, minute, FACTS.replace("@", value));
    send(CommandType.REPLACE_CATALOG, certname, minute, CATALOG.replace("@", value));
    send(CommandType.STORE_REPORT, certname, minute, REPORT.replace("@", value));
    String inputs = "{'inputs': [['hiera', '%s']]}".formatted(value);
    send(CommandType.REPLACE_CATALOG_INPUTS, certname, minute, inputs);
  }

  void facts(String certname, int minute, String json) {
    send(CommandType.REPLACE_FACTS, certname, minute, json);
  }

  void send(CommandType type, String certname, int minute, String json) {
    ObjectNode payload = (ObjectNode) RedactorTest.json(json);
    payload.put("certname", certname).put("environment", "production").put("producer", "compiler");
    payload.put("producer_timestamp", NOON.plusSeconds(60L * minute).toString());
    inventory.apply(type.parse(type.version(), Json.write(payload), NOON));
  }

  void learn(String certname, String... values) {
    new Learning(settings, database, keyring, api.services.inventory().secrets())
        .learn(certname, List.of(values));
  }

  String seen(String query) {
    return new String(api.services.queries().answer(TextNode.valueOf(query), NodeScope.ALL), UTF_8);
  }

  String compiled(String query) {
    return new String(
        api.services.queries().answerWithRealValues(TextNode.valueOf(query), keyring), UTF_8);
  }

  @Override
  public void close() {
    api.close();
  }
}
