package flyloft.compliance;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.inventory.Wire;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's share of a compliance.v1 batch, redacted.
 *
 * @param at that of its latest result, or null if none has a time
 * @param results in an order that depends only on what they say, with the worst of each of the
 *     {@code controls} first
 */
record Scan(
    String certname,
    String scanner,
    String scannerVersion,
    @Nullable Instant at,
    List<Part> parts,
    List<Result> results,
    int controls) {
  private static final String SCHEMA = "compliance.v1";
  private static final int MOST_RESULTS = 100_000;
  private static final int MOST_NODES = 1000;
  private static final Comparator<Result> WORST_FIRST =
      Comparator.comparing(
              Result::finding,
              Comparator.comparing(Finding::status)
                  .thenComparing(Finding::severity)
                  .thenComparing(Finding::control)
                  .thenComparing(Finding::message)
                  .thenComparing(Finding::remediation))
          .thenComparing(Result::part);

  /** What a scanner says of one control, on whichever node. */
  record Finding(
      String control, Verdict status, Severity severity, String message, String remediation) {}

  record Part(String benchmark, String profile) {}

  /** {@code part} counts from 1. */
  record Result(Finding finding, int part) {}

  /** By certname. Fields that it does not know are ignored. */
  static List<Scan> parse(JsonNode json, Redactor redactor) {
    Wire batch = Wire.of(json, "The batch");
    if (!json.path("schema_version").asText().equals(SCHEMA)) {
      throw batch.wrong("schema_version", '"' + SCHEMA + '"');
    }
    Wire source = batch.object("source");
    String scanner = source.text("scanner").strip().toLowerCase(Locale.ROOT);
    if (!scanner.matches("[a-z0-9][a-z0-9_. -]{0,63}")) {
      throw source.wrong("scanner", "a name of up to 64 letters, digits, spaces and _.-");
    }
    if (batch.array("results").isEmpty() || batch.array("results").size() > MOST_RESULTS) {
      throw batch.wrong("results", "1 to " + MOST_RESULTS + " results");
    }
    Map<String, List<Wire>> byNode = new TreeMap<>();
    for (Wire result : batch.objects("results")) {
      byNode.computeIfAbsent(result.certname("node"), unused -> new ArrayList<>()).add(result);
    }
    if (byNode.size() > MOST_NODES) {
      throw batch.wrong("results", "at most " + MOST_NODES + " different nodes");
    }
    Fields fields = new Fields(redactor);
    String version = fields.optionalName(source, "scanner_version");
    return byNode.entrySet().stream()
        .map(node -> of(node.getKey(), scanner, version, node.getValue(), fields))
        .toList();
  }

  private static Scan of(
      String certname, String scanner, String version, List<Wire> sent, Fields fields) {
    Map<Part, Integer> parts = new LinkedHashMap<>();
    Set<Result> results = new HashSet<>();
    for (Wire one : sent) {
      Part part =
          new Part(fields.name(one, "benchmark_id"), fields.optionalName(one, "profile_id"));
      parts.putIfAbsent(part, parts.size() + 1);
      results.add(new Result(finding(one, fields), parts.getOrDefault(part, 0)));
    }
    Set<String> controls = new HashSet<>();
    List<Result> ordered = new ArrayList<>();
    List<Result> lesser = new ArrayList<>();
    for (Result result : results.stream().sorted(WORST_FIRST).toList()) {
      (controls.add(result.finding().control()) ? ordered : lesser).add(result);
    }
    ordered.addAll(lesser);
    Instant at = sent.stream().flatMap(Scan::time).max(Comparator.naturalOrder()).orElse(null);
    return new Scan(
        certname, scanner, version, at, List.copyOf(parts.keySet()), ordered, controls.size());
  }

  private static Finding finding(Wire result, Fields fields) {
    return new Finding(
        fields.name(result, "control_id"),
        Fields.word(result, "status", Verdict.values()),
        Fields.word(result, "severity", Severity.values()),
        fields.message(result, "message"),
        fields.message(result, "remediation_ref"));
  }

  // Stagehand's adapter sends empty text where OpenSCAP gave no time.
  private static Stream<Instant> time(Wire result) {
    return result.text("timestamp").isEmpty() ? Stream.of() : Stream.of(result.time("timestamp"));
  }

  long count(Verdict status) {
    return results.stream().filter(result -> result.finding().status() == status).count();
  }

  long failures(Severity severity) {
    return results.stream()
        .map(Result::finding)
        .filter(finding -> finding.status() == Verdict.FAIL && finding.severity() == severity)
        .count();
  }
}
