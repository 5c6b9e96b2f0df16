package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.inventory.Command;
import flyloft.inventory.CommandType;
import flyloft.inventory.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A small and awkward site, as PuppetDB commands. Its dates are fixed, and both databases get times
 * to live of decades, so that its answers do not age.
 */
final class Site {
  static final String RETENTION =
      "retention { node-ttl: 10000d, node-purge-ttl: 15000d, report-ttl: 20000d }";

  /** The one node that is older than {@code node-ttl}. It expires after the last command. */
  static final String STALE = "stale.example.test";

  record Step(CommandType type, ObjectNode payload) {
    Command parse() {
      return type.parse(type.version(), Json.write(payload), Instant.EPOCH);
    }
  }

  private final JsonNode facts = read("facts");
  private final JsonNode classes = read("classes");
  private final JsonNode runs = read("runs");
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, String> reportHashes = new HashMap<>();

  Site() {
    Node web1 = new Node("web1", "production", "compiler1", "2024-03-01T10:00:00Z");
    web1.facts("nginx 1.22 apt", "bash 5.2 apt", "rake 13.0 gem").catalog("base", "web");
    web1.inputs("ntp::servers", "profile::web::port").reports("changed", "failed", "changed");
    // What it sent first is replaced, and what then arrives late is ignored.
    Node web2 = new Node("web2", "staging", "compiler1", "2024-03-01T23:59:50.500Z");
    web2.facts("bash 5.0 apt").catalog("base", "db").inputs("old::key").reports("quiet");
    web2.environment = "production";
    web2.facts("nginx 1.18 apt", "bash 5.2 apt").catalog("base", "web").inputs("ntp::servers");
    web2.reports("changed", "failed");
    new Node("web2", "staging", "compiler2", "2024-02-28T08:00:00Z")
        .facts()
        .catalog("odd")
        .reports("pending")
        .deactivate();
    Node web10 = new Node("web10", "staging", "compiler2", "2024-03-02T01:00:00.001Z");
    web10.facts("nginx 1.22 yum").catalog("base", "web").reports("failed", "quiet", "quiet");
    web10.facts("nginx 1.22 yum").catalog("base", "web").expires(true);
    Node db1 = new Node("db1", "production", "compiler2", "2024-03-01T12:30:00.250Z");
    db1.facts("bash 4.4 yum", "bash 5.2 yum").catalog("base", "db").inputs("ntp::servers", "größe");
    db1.reports("quiet", "pending", "plan");
    Node db2 = new Node("db2", "staging", "compiler1", "2024-03-02T06:00:00Z").facts();
    db2.environment = "feature_x";
    db2.catalog("base", "db").reports("noop");
    new Node("win-1", "production", null, "2024-03-03T07:00:00Z").facts().catalog().reports("plan");
    Node odd = new Node("odd_one", "Dev", "compiler2", "2024-03-03T09:15:00.999Z");
    odd.facts("größe 1:2~rc+1 pip").catalog("base", "odd").reports("odd");
    new Node("facts-only", "production", "compiler1", "2024-03-03T11:00:00Z").facts();
    new Node("catalog-only", "staging", "compiler3", "2024-03-03T12:00:00Z").catalog("base");
    new Node("report-only", "reporting", "compiler1", "2024-03-02T13:00:00Z").reports("failed");
    Node gone = new Node("gone", "retired", "compiler4", "2024-03-01T03:00:00Z");
    gone.facts("telnet 0.17 apt").catalog("base", "web").inputs("gone::key");
    gone.reports("failed").deactivate();
    Node back = new Node("back", "production", "compiler1", "2024-03-01T05:00:00Z");
    back.catalog("base").deactivate().facts();
    new Node("stale", "production", "compiler1", "1995-01-01T00:00:00Z").facts().catalog("base");
    new Node("pinned", "production", "compiler1", "1995-01-01T00:00:00Z").facts().expires(false);
    new Node("purgeable", "production", "compiler1", "1980-01-01T00:00:00Z").deactivate();
    steps.add(steps.stream().filter(s -> s.type == CommandType.STORE_REPORT).findFirst().get());
  }

  List<Step> steps() {
    return steps;
  }

  /** What Flyloft's clock shows during a step. PuppetDB's own times are translated to these. */
  static Instant receivedAt(int step) {
    return Instant.parse("2025-01-01T00:00:00Z").plus(Duration.ofMinutes(step));
  }

  /** Replaces each {@code @web1.failed@} by the hash of that node's first report of that kind. */
  String withReportHashes(String text) {
    for (var hash : reportHashes.entrySet()) {
      text = text.replace(hash.getKey(), hash.getValue());
    }
    return text;
  }

  private static JsonNode read(String name) {
    return json(Corpus.read("site/" + name + ".json"));
  }

  private static JsonNode json(String text) {
    return Json.read(text.getBytes(UTF_8));
  }

  private static void fillIn(JsonNode object, String defaults) {
    json(defaults).forEachEntry(((ObjectNode) object)::putIfAbsent);
  }

  private final class Node {
    private final String name;
    private final String certname;
    private final String producer;
    private String environment;
    private Instant time;

    Node(String name, String environment, String producer, String start) {
      this.name = name;
      this.certname = name + ".example.test";
      this.environment = environment;
      this.producer = producer;
      this.time = Instant.parse(start);
    }

    Node facts(String... packages) {
      ObjectNode payload = sendFromEnvironment(CommandType.REPLACE_FACTS);
      ObjectNode values = facts.required(certname).deepCopy();
      values
          .putObject("trusted")
          .put("certname", certname)
          .put("authenticated", "remote")
          .putObject("extensions")
          .set("pp_role", values.get("role"));
      payload.set("values", values);
      for (String one : packages) {
        payload.withArray("package_inventory").add(Json.MAPPER.valueToTree(one.split(" ")));
      }
      return this;
    }

    Node catalog(String... included) {
      ObjectNode payload = sendFromEnvironment(CommandType.REPLACE_CATALOG);
      payload.put("version", Long.toString(time.getEpochSecond()));
      payload.put("transaction_uuid", uuid("" + time)).put("catalog_uuid", uuid("catalog"));
      payload.put("code_id", environment.equals("production") ? "c0de" : null);
      payload.put("job_id", name.equals("db1") ? "77" : null);
      ArrayNode resources = payload.putArray("resources");
      ArrayNode edges = payload.putArray("edges");
      for (String one : included) {
        JsonNode content = json(classes.required(one).toString().replace("$NODE", certname));
        content.get("resources").forEach(resources::add);
        for (JsonNode edge : content.get("edges")) {
          ObjectNode added = edges.addObject().set("relationship", edge.get(2));
          added.putObject("source").put("type", edge.get(0).asText()).set("title", edge.get(1));
          added.putObject("target").put("type", edge.get(3).asText()).set("title", edge.get(4));
        }
      }
      resources.forEach(resource -> fillIn(resource, "{\"exported\": false}"));
      return this;
    }

    Node inputs(String... keys) {
      ObjectNode payload = send(CommandType.REPLACE_CATALOG_INPUTS);
      for (String key : keys) {
        payload.withArray("inputs").addArray().add("hiera").add(key);
      }
      payload.put("catalog_uuid", uuid("catalog"));
      return this;
    }

    Node reports(String... kinds) {
      for (String kind : kinds) {
        Instant start = time;
        time = time.plusSeconds(steps.size());
        ObjectNode payload = sendFromEnvironment(CommandType.STORE_REPORT);
        payload.put("start_time", start.toString()).put("end_time", time.minusSeconds(2) + "");
        payload.put("transaction_uuid", uuid("" + time)).put("catalog_uuid", uuid("catalog"));
        payload.put("configuration_version", Long.toString(start.getEpochSecond()));
        payload.setAll((ObjectNode) runs.required(kind).deepCopy());
        fillIn(
            payload,
            """
            {"puppet_version": "7.23.0", "report_format": 12, "noop": false, "noop_pending": false,
             "corrective_change": false, "code_id": null, "cached_catalog_status": "not_used"}
            """);
        describeRun(payload, start);
        Report report = (Report) steps.get(steps.size() - 1).parse();
        reportHashes.putIfAbsent(
            "@" + name + "." + kind + "@", HexFormat.of().formatHex(report.hash()));
        time = time.plus(Duration.ofHours(9));
      }
      return this;
    }

    private void describeRun(ObjectNode report, Instant start) {
      Instant at = start;
      ArrayNode logs = report.putArray("logs");
      for (JsonNode resource : report.get("resources")) {
        fillIn(resource, "{\"skipped\": false, \"file\": null, \"line\": null}");
        fillIn(resource, "{\"corrective_change\": false}");
        ((ObjectNode) resource).put("timestamp", at.toString());
        for (JsonNode event : resource.get("events")) {
          at = at.plusMillis(250);
          fillIn(event, "{\"corrective_change\": false}");
          ((ObjectNode) event).put("timestamp", at.toString());
          ObjectNode log = logs.addObject().put("message", event.get("message").asText());
          log.put("level", event.get("status").asText().equals("failure") ? "err" : "notice");
          log.put("source", resource.get("resource_title").asText()).put("time", at.toString());
          log.putArray("tags").add("notice").add("class");
          log.<ObjectNode>set("file", resource.get("file")).set("line", resource.get("line"));
        }
      }
      logs.add(
          json(
              """
              {"level": "notice", "message": "Applied catalog in %d.25 seconds", "source": "Puppet",
               "tags": ["notice"], "time": "2024-03-01T12:00:00.123456789+02:00",
               "file": null, "line": null}
              """
                  .formatted(steps.size())));
      report.set(
          "metrics",
          json(
              """
              [{"category": "time", "name": "total", "value": %d.25},
               {"category": "time", "name": "file", "value": 1.0e-5},
               {"category": "resources", "name": "total", "value": 9},
               {"category": "events", "name": "total", "value": %d}]
              """
                  .formatted(steps.size(), logs.size() - 1)));
    }

    Node deactivate() {
      send(CommandType.DEACTIVATE_NODE);
      return this;
    }

    void expires(boolean expires) {
      send(CommandType.CONFIGURE_EXPIRATION).putObject("expire").put("facts", expires);
    }

    private ObjectNode sendFromEnvironment(CommandType type) {
      return send(type).put("environment", environment).put("producer", producer);
    }

    private ObjectNode send(CommandType type) {
      time = time.plusSeconds(1);
      ObjectNode payload = Json.MAPPER.createObjectNode().put("certname", certname);
      steps.add(new Step(type, payload.put("producer_timestamp", time.toString())));
      return payload;
    }

    private String uuid(String purpose) {
      return UUID.nameUUIDFromBytes((name + purpose).getBytes(UTF_8)).toString();
    }
  }
}
