package flyloft.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The report of an agent that applied a catalog and found nothing to change. */
final class UnchangedReport {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSSxxx");
  private static final List<String> SCHEDULES =
      List.of("puppet", "hourly", "daily", "weekly", "monthly", "never");
  private static final List<String> STAGES =
      List.of(
          "startup_time",
          "plugin_sync",
          "fact_generation",
          "convert_catalog",
          "config_retrieval",
          "transaction_evaluation",
          "catalog_application");
  private static final List<String> OUTCOMES =
      List.of(
          "skipped",
          "failed",
          "failed_to_restart",
          "restarted",
          "changed",
          "out_of_sync",
          "scheduled",
          "corrective_change");

  private final JsonNode catalog;
  private final Map<String, String> containers = new HashMap<>();
  private final Map<String, Number> times = new LinkedHashMap<>();
  private final ObjectNode statuses = JsonNodeFactory.instance.objectNode();

  /** {@code generatedFiles} are the paths that recursive File resources gave rise to. */
  UnchangedReport(JsonNode catalog, Map<String, JsonNode> generatedFiles) {
    this.catalog = catalog;
    for (JsonNode edge : catalog.path("edges")) {
      containers.put(edge.path("target").asText(), edge.path("source").asText());
    }
    Set<String> containing = new HashSet<>(containers.values());
    for (JsonNode resource : catalog.path("resources")) {
      String type = resource.path("type").asText();
      boolean container =
          Set.of("Class", "Stage", "Node").contains(type)
              || resource.path("kind").asText().equals("defined_type")
              || containing.contains(reference(resource));
      if (!container) {
        addStatus(type, resource.path("title").asText(), resource);
      }
    }
    generatedFiles.forEach((path, parent) -> addStatus("File", path, parent));
    // The agent adds these to every catalog.
    SCHEDULES.forEach(name -> addStatus("Schedule", name, builtIn("Schedule", name)));
    addStatus("Filebucket", "puppet", builtIn("Filebucket", "puppet"));
    STAGES.forEach(stage -> times.put(stage, seconds(2)));
    times.put("total", times.values().stream().mapToDouble(Number::doubleValue).sum());
  }

  ObjectNode toJson(UUID transaction, String puppetVersion) {
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    report.set("host", catalog.get("name"));
    report.put("time", now());
    report.set("configuration_version", catalog.get("version"));
    report.put("transaction_uuid", transaction.toString()).put("report_format", 12);
    report.put("puppet_version", puppetVersion).put("status", "unchanged");
    report.put("transaction_completed", true).put("noop", false).put("noop_pending", false);
    report.set("environment", catalog.get("environment"));
    ObjectNode log = report.putArray("logs").addObject().put("level", "notice");
    log.put("message", Measurement.format("Applied catalog in %.2f seconds", seconds(5)));
    log.put("source", "Puppet").putArray("tags").add("notice");
    log.put("time", now()).putNull("file").putNull("line");
    addMetrics(report.putObject("metrics"));
    // Puppet 8 leaves unchanged resources out.
    report.set(
        "resource_statuses", puppetVersion.startsWith("7.") ? statuses : report.objectNode());
    report.put("corrective_change", false);
    report.set("catalog_uuid", catalog.get("catalog_uuid"));
    return report.put("cached_catalog_status", "not_used");
  }

  private void addStatus(String type, String title, JsonNode declared) {
    String reference = type + "[" + title + "]";
    String lowerType = type.toLowerCase(Locale.ROOT);
    double took = seconds(0.004);
    times.merge(lowerType, took, (sum, more) -> sum.doubleValue() + more.doubleValue());

    ObjectNode status = statuses.putObject(reference).put("title", title);
    status.set("file", declared.get("file"));
    status.set("line", declared.get("line"));
    status.put("resource", reference).put("resource_type", type);
    status.put("provider_used", type.equals("File") ? "posix" : lowerType);
    ArrayNode path = status.putArray("containment_path").add(reference);
    for (String at = containers.get(reference(declared)); at != null; at = containers.get(at)) {
      path.insert(0, at.replaceFirst("^Class\\[(.*)]$", "$1"));
    }
    status.put("evaluation_time", took).set("tags", declared.get("tags"));
    status.put("time", now()).put("failed", false).put("failed_to_restart", false);
    status.put("changed", false).put("out_of_sync", false).put("skipped", false);
    status.put("change_count", 0).put("out_of_sync_count", 0).putArray("events");
    status.put("corrective_change", false);
  }

  private void addMetrics(ObjectNode metrics) {
    Map<String, Number> resources = zeroes(OUTCOMES);
    resources.put("total", statuses.size());
    addMetric(metrics, "resources", resources);
    addMetric(metrics, "time", times);
    addMetric(metrics, "changes", zeroes(List.of("total")));
    addMetric(metrics, "events", zeroes(List.of("total", "failure", "success")));
  }

  private static void addMetric(ObjectNode metrics, String name, Map<String, Number> values) {
    ArrayNode rows =
        metrics.putObject(name).put("name", name).put("label", label(name)).putArray("values");
    values.forEach((key, value) -> rows.addArray().add(key).add(label(key)).addPOJO(value));
  }

  private static Map<String, Number> zeroes(List<String> names) {
    Map<String, Number> values = new LinkedHashMap<>();
    names.forEach(name -> values.put(name, 0));
    return values;
  }

  private static JsonNode builtIn(String type, String title) {
    ObjectNode resource = JsonNodeFactory.instance.objectNode();
    resource.putArray("tags").add(type.toLowerCase(Locale.ROOT)).add(title);
    return resource.put("type", type).put("title", title);
  }

  private static String reference(JsonNode resource) {
    return resource.path("type").asText() + "[" + resource.path("title").asText() + "]";
  }

  private static String label(String name) {
    return Character.toUpperCase(name.charAt(0)) + name.substring(1).replace('_', ' ');
  }

  private static double seconds(double most) {
    return Math.round(ThreadLocalRandom.current().nextDouble(most) * 1e9) / 1e9;
  }

  private static String now() {
    return OffsetDateTime.now(ZoneOffset.UTC).format(TIME);
  }
}
