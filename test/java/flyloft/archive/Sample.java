package flyloft.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.DAYS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.inventory.Command;
import flyloft.inventory.CommandType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A command as a client would send it. Between them, the samples fill every field there is. */
public record Sample(CommandType type, ObjectNode payload) {
  private static Sample of(CommandType type, String node, Instant at, String json) {
    String filled =
        json.replace("NODE", node.replace("\\", "\\\\"))
            .replace("TIME", Folder.TIME.format(at))
            .replace("EARLIER", Folder.TIME.format(at.minusMillis(4321)))
            .replace("UUID", UUID.nameUUIDFromBytes((node + at).getBytes(UTF_8)).toString());
    ObjectNode payload = (ObjectNode) Json.read(filled.getBytes(UTF_8));
    return new Sample(
        type, payload.put("certname", node).put("producer_timestamp", Folder.TIME.format(at)));
  }

  public String certname() {
    return payload.path("certname").asText();
  }

  public Command command() {
    return type.parse(type.version(), Json.write(payload), Instant.now());
  }

  /** Five nodes, of which {@code silent.test} is due to expire. */
  public static List<Sample> site(Instant now) {
    Instant run = now.minusSeconds(600);
    List<Sample> all = new ArrayList<>();
    for (String node : List.of("web.test", "gone.test", "long-" + "x".repeat(120) + ".test")) {
      all.addAll(List.of(facts(node, run), catalog(node, run), report(node, run)));
    }
    all.add(quietReport("web.test", run.minus(1, DAYS)));
    all.add(quietReport("web.test", run.minus(2, DAYS)));
    all.add(inputs("web.test", run));
    all.add(expiration("web.test", run));
    all.add(facts("silent.test", now.minus(9, DAYS)));
    all.add(catalog("silent.test", now.minus(9, DAYS)));
    all.add(facts("büro 1+1.test", run));
    Sample plan = quietReport("web.test", run.plusSeconds(1));
    plan.payload.put("type", "plan");
    all.add(plan);
    return all;
  }

  public static Sample facts(String node, Instant at) {
    return of(
        CommandType.REPLACE_FACTS,
        node,
        at,
        """
        {"environment": "production", "producer": "server.test",
         "package_inventory": [["vim", "9.0", "apt"]],
         "values": {
           "os": {"family": "Debian", "release": {"major": "12"}}, "uptime_seconds": 42,
           "trusted": {"certname": "NODE", "authenticated": "remote", "extensions": {}},
           "a.b": [1, 2.5, null, true, [], {}], "quo\\"te": "line\\nbreak ✓ 🙂", "empty": "",
           "nothing": null, "huge": 123456789012345678901234567890, "small": 1.5e-9}}
        """);
  }

  public static Sample catalog(String node, Instant at) {
    return of(
        CommandType.REPLACE_CATALOG,
        node,
        at,
        """
        {"environment": "production", "producer": "server.test", "version": "1700000000",
         "transaction_uuid": "UUID", "catalog_uuid": "UUID", "code_id": "abc", "job_id": "7",
         "resources": [
           {"type": "Class", "title": "Main", "exported": false, "tags": ["class"], "parameters": {}},
           {"type": "File", "title": "/etc/mötd", "exported": false, "tags": ["file", "main"],
            "file": "/code/site.pp", "line": 3,
            "parameters": {"mode": "0644", "backup": false, "alias": ["motd"],
                           "deep": {"a": [1, {"b": null}]}, "notify": "Sshkey[NODE]"}},
           {"type": "Sshkey", "title": "NODE", "exported": true, "tags": ["sshkey"],
            "file": "/code/site.pp", "line": 9, "parameters": {"key": "AAAA"}}],
         "edges": [
           {"source": {"type": "Class", "title": "Main"}, "relationship": "contains",
            "target": {"type": "File", "title": "/etc/mötd"}},
           {"source": {"type": "File", "title": "/etc/mötd"}, "relationship": "notifies",
            "target": {"type": "Sshkey", "title": "NODE"}}]}
        """);
  }

  public static Sample report(String node, Instant at) {
    return of(
        CommandType.STORE_REPORT,
        node,
        at,
        """
        {"environment": "production", "producer": "server.test", "puppet_version": "7.23.0",
         "report_format": 12, "configuration_version": "1700000000", "status": "failed",
         "start_time": "EARLIER", "end_time": "TIME", "transaction_uuid": "UUID",
         "catalog_uuid": "UUID", "code_id": "abc", "job_id": "7", "noop": false,
         "noop_pending": true, "corrective_change": null, "cached_catalog_status": "not_used",
         "metrics": [{"category": "time", "name": "total", "value": 4.321},
                     {"category": "time", "name": "file", "value": 0.000012},
                     {"category": "events", "name": "failure", "value": 1}],
         "logs": [{"file": null, "line": null, "level": "err", "message": "No space in \\"/é\\"",
                   "source": "Puppet", "tags": ["err"], "time": "TIME"}],
         "resources": [
           {"resource_type": "File", "resource_title": "/etc/mötd", "skipped": false,
            "timestamp": "EARLIER", "file": "/code/site.pp", "line": 3, "corrective_change": null,
            "containment_path": ["Stage[main]", "Main", "File[/etc/mötd]"],
            "events": [
              {"status": "success", "timestamp": "EARLIER", "property": "mode", "name": "mode_changed",
               "old_value": "0600", "new_value": ["0644", 1], "message": "changed",
               "corrective_change": null},
              {"status": "noop", "timestamp": "EARLIER", "property": "owner", "name": "owner_changed",
               "old_value": 0, "new_value": {"a": true}, "message": null, "corrective_change": null},
              {"status": "failure", "timestamp": "TIME", "property": null, "name": null,
               "old_value": null, "new_value": null, "message": "No space",
               "corrective_change": null}]},
           {"resource_type": "Service", "resource_title": "ssh", "skipped": true, "timestamp": "TIME",
            "file": null, "line": null, "corrective_change": null,
            "containment_path": ["Stage[main]", "Service[ssh]"], "events": []}]}
        """);
  }

  /** With nothing in the fields that may be empty. */
  public static Sample quietReport(String node, Instant at) {
    Sample sample = report(node, at);
    sample.payload.put("status", "unchanged");
    List.of("resources", "logs").forEach(sample.payload::putArray);
    List.of("producer", "code_id", "job_id", "noop_pending", "catalog_uuid", "transaction_uuid")
        .forEach(sample.payload::putNull);
    return sample;
  }

  public static Sample inputs(String node, Instant at) {
    return of(
        CommandType.REPLACE_CATALOG_INPUTS,
        node,
        at,
        """
        {"catalog_uuid": "UUID", "inputs": [["hiera", "ntp::servers"], ["hiera", "motd"]]}
        """);
  }

  public static Sample expiration(String node, Instant at) {
    return of(CommandType.CONFIGURE_EXPIRATION, node, at, "{\"expire\": {\"facts\": false}}");
  }

  public static Sample deactivation(String node, Instant at) {
    return of(CommandType.DEACTIVATE_NODE, node, at, "{}");
  }
}
