package flyloft.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** One run's report as the terminus sends it: with only the resources that have events or skips. */
final class FleetReport {
  // What the agent adds to every catalog: six schedules and a filebucket.
  private static final int BUILT_IN_RESOURCES = 7;
  private static final List<String> STAGES =
      List.of(
          "startup_time", "plugin_sync", "fact_generation", "convert_catalog", "config_retrieval");

  private record Applied(String container, ObjectNode resource) {
    String type() {
      return resource.path("type").asText();
    }
  }

  private final Run run;
  private final SplittableRandom random;
  private final List<Applied> applied = new ArrayList<>();
  private final Map<String, Double> times = new LinkedHashMap<>();
  private final ArrayNode logs = Json.MAPPER.createArrayNode();
  private final ArrayNode resources = Json.MAPPER.createArrayNode();
  private double clock;
  private int successes;
  private int failures;
  private int noops;
  private int skips;

  /** Of a hundred eventful runs, six change something, two fail and two would change something. */
  FleetReport(Run run, List<PuppetClass> classes, boolean eventful) {
    this.run = run;
    this.random = run.random("report");
    classes.forEach(
        each -> each.applied().forEach(one -> applied.add(new Applied(each.title(), one))));
    int luck = random.nextInt(100);
    STAGES.forEach(stage -> times.put(stage, random.nextDouble(0.2, 2.5)));
    logStart();
    clock = sumOfTimes();
    if (eventful && luck < 10) {
      addEvents(luck < 6 ? "success" : luck < 8 ? "failure" : "noop");
    }
    double before = sumOfTimes();
    applied.forEach(
        each ->
            times.merge(
                each.type().toLowerCase(Locale.ROOT), random.nextDouble(0.04), Double::sum));
    times.put("schedule", random.nextDouble(0.001));
    times.put("filebucket", random.nextDouble(0.0002));
    clock = sumOfTimes() + random.nextDouble(0.5);
    times.put("transaction_evaluation", clock - before - random.nextDouble(0.1));
    times.put("catalog_application", clock - before);
    log("notice", "Puppet", Measurement.format("Applied catalog in %.2f seconds", clock - before));
    times.put("total", clock);
  }

  ObjectNode toJson() {
    ObjectNode report = run.headerWithIds(clock + 0.3);
    report.put("puppet_version", run.machine().os().puppetVersion()).put("report_format", 12);
    report.put("configuration_version", run.version()).put("cached_catalog_status", "not_used");
    report.put("start_time", run.time(0)).put("end_time", run.time(clock));
    report.put("status", failures > 0 ? "failed" : successes > 0 ? "changed" : "unchanged");
    report.put("noop", noops > 0).put("noop_pending", noops > 0).put("corrective_change", false);
    report.set("logs", logs);
    report.set("metrics", metrics());
    return report.set("resources", resources);
  }

  /** A quarter of the agents run verbosely, and Puppet 8 always names its server. */
  private void logStart() {
    Machine machine = run.machine();
    boolean verbose = machine.random("verbose").nextInt(4) == 0;
    if (verbose) {
      log("info", "Puppet", "Using environment '" + machine.environment() + "'");
      List.of("Retrieving pluginfacts", "Retrieving plugin", "Loading facts")
          .forEach(step -> log("info", "Puppet", step));
    }
    if (machine.os().puppetVersion().startsWith("8.")) {
      log(
          "notice",
          "Puppet",
          "Requesting catalog from puppet." + machine.domain() + ":8140 (10.250.0.1)");
      log("notice", "Puppet", "Catalog compiled by " + run.producer());
    }
    if (verbose) {
      log("info", "Puppet", "Caching catalog for " + machine.certname());
      log("info", "Puppet", "Applying configuration version '" + run.version() + "'");
    }
  }

  /** Events on neighbouring resources. After a failure, the rest of them are skipped. */
  private void addEvents(String status) {
    int count = 1 << random.nextInt(4);
    int first = random.nextInt(applied.size() - count);
    for (Applied each : applied.subList(first, first + count)) {
      String title =
          FleetCatalogs.personalise(each.resource().path("title").asText(), run.machine());
      String reference = each.type() + "[" + title + "]";
      String source = "/Stage[main]/" + each.container() + "/" + reference;
      ObjectNode resource = resources.addObject().put("skipped", failures > 0);
      resource.put("timestamp", run.time(clock)).put("corrective_change", false);
      resource.put("resource_type", each.type()).put("resource_title", title);
      resource.set("file", each.resource().get("file"));
      resource.set("line", each.resource().get("line"));
      resource.putArray("containment_path").add("Stage[main]").add(each.container()).add(reference);
      ArrayNode events = resource.putArray("events");
      ObjectNode log;
      if (failures > 0) {
        skips++;
        log = log("warning", source, "Skipping because of failed dependencies");
      } else {
        ObjectNode event = event(each, status);
        events.add(event);
        log =
            log(
                failures > 0 ? "err" : "notice",
                source + "/" + event.path("property").asText(),
                event.path("message").asText());
      }
      each.resource().path("tags").forEach(log.withArray("/tags")::add);
      log.set("file", resource.get("file"));
      log.set("line", resource.get("line"));
    }
  }

  private ObjectNode event(Applied on, String status) {
    boolean content = on.resource().path("parameters").has("content");
    String property = content ? "content" : "ensure";
    String was = content ? checksum() : on.type().equals("Service") ? "stopped" : "absent";
    String wanted = content ? checksum() : on.resource().at("/parameters/ensure").asText("present");
    String message;
    if (status.equals("success")) {
      successes++;
      message = "%s changed '%s' to '%s'".formatted(property, was, wanted);
    } else if (status.equals("failure")) {
      failures++;
      message = "change from '%s' to '%s' failed: No space left on device".formatted(was, wanted);
    } else {
      noops++;
      message = "current_value '%s', should be '%s' (noop)".formatted(was, wanted);
    }
    ObjectNode event = Json.object().put("status", status).put("timestamp", run.time(clock));
    event.put("name", property + "_changed").put("property", property).put("message", message);
    return event.put("old_value", was).put("new_value", wanted).put("corrective_change", false);
  }

  private ObjectNode log(String level, String source, String message) {
    clock += random.nextDouble(0.05);
    ObjectNode log = logs.addObject().putNull("file").putNull("line").put("level", level);
    log.put("message", message).put("source", source).putArray("tags").add(level);
    return log.put("time", run.time(clock));
  }

  private ArrayNode metrics() {
    ArrayNode all = Json.MAPPER.createArrayNode();
    int events = successes + failures + noops;
    metric(all, "resources", "total").put("value", applied.size() + BUILT_IN_RESOURCES);
    metric(all, "resources", "skipped").put("value", skips);
    metric(all, "resources", "failed").put("value", failures);
    metric(all, "resources", "changed").put("value", successes);
    metric(all, "resources", "out_of_sync").put("value", events);
    for (String name :
        List.of("failed_to_restart", "restarted", "scheduled", "corrective_change")) {
      metric(all, "resources", name).put("value", 0);
    }
    times.forEach((name, seconds) -> metric(all, "time", name).put("value", seconds));
    metric(all, "changes", "total").put("value", successes);
    metric(all, "events", "total").put("value", events);
    metric(all, "events", "failure").put("value", failures);
    metric(all, "events", "success").put("value", successes);
    if (noops > 0) {
      metric(all, "events", "noop").put("value", noops);
    }
    return all;
  }

  private static ObjectNode metric(ArrayNode all, String category, String name) {
    return all.addObject().put("category", category).put("name", name);
  }

  private double sumOfTimes() {
    return times.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private String checksum() {
    return "{sha256}" + HexFormat.of().formatHex(Machine.bytes(random, 32));
  }
}
