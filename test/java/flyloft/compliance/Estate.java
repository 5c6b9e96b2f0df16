package flyloft.compliance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.inventory.CommandType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes with facts and scans, for the tests of this package and of adapters. */
public final class Estate {
  private Estate() {}

  /** An apostrophe stands for a double quote. */
  public static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  public static void facts(TestApi api, String node, String values) {
    ObjectNode command = Json.MAPPER.createObjectNode().put("certname", node);
    command.put("environment", "production").put("producer_timestamp", Instant.now().toString());
    command.set("values", json(values));
    CommandType type = CommandType.REPLACE_FACTS;
    api.services.inventory().apply(type.parse(type.version(), Json.write(command), Instant.now()));
  }

  /**
   * A result is its node, control, status and severity, and maybe a message, with spaces between.
   */
  public static ObjectNode batch(String scanner, Object time, String... results) {
    ObjectNode batch = Json.MAPPER.createObjectNode().put("schema_version", "compliance.v1");
    batch.putObject("source").put("scanner", scanner).put("adapter_version", "1.0.0");
    ArrayNode list = batch.putArray("results");
    for (String result : results) {
      String[] words = result.split(" ", 5);
      list.addObject()
          .put("node", words[0])
          .put("benchmark_id", "on " + words[0])
          .put("control_id", words[1])
          .put("status", words[2])
          .put("severity", words[3])
          .put("timestamp", time.toString())
          .put("message", words.length > 4 ? words[4] : "");
    }
    return batch;
  }

  static TestApi.Answer post(Sender sender, JsonNode batch) {
    return sender.send("POST /compliance/results", Json.write(batch));
  }

  /** These fields of each item, with spaces between. It reads pages of two, to try the cursors. */
  static List<String> list(Sender sender, String target, String fields) {
    List<String> all = new ArrayList<>();
    String line = "GET " + target + (target.contains("?") ? "&" : "?") + "limit=2";
    JsonNode page = sender.send(line).ok();
    while (true) {
      page.path("items").forEach(item -> all.add(words(item, fields)));
      if (!page.hasNonNull("next")) {
        return all;
      }
      page = sender.send(line + "&cursor=" + page.path("next").asText()).ok();
    }
  }

  static String words(JsonNode item, String fields) {
    return Stream.of(fields.split(" "))
        .map(name -> item.requiredAt("/" + name).asText())
        .collect(Collectors.joining(" "));
  }

  public static void sql(TestApi api, String statements) {
    api.services.database().run(db -> db.createScript(statements).execute());
  }
}
