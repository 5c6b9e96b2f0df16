package flyloft.endpoints;

import static flyloft.access.Permission.COMPLIANCE_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.NODES_WRITE;
import static flyloft.endpoints.Scopes.RULE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.compliance.Compliance.StoredScans;
import flyloft.compliance.FindingListStore;
import flyloft.compliance.FindingListStore.ComplianceResult;
import flyloft.compliance.FindingListStore.ControlSummary;
import flyloft.compliance.ScanListStore;
import flyloft.compliance.ScanListStore.ComplianceDay;
import flyloft.compliance.ScanListStore.ComplianceSummary;
import flyloft.compliance.ScanListStore.ScanSummary;
import flyloft.compliance.Selection;
import flyloft.compliance.Severity;
import flyloft.compliance.Verdict;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.nodes.Rows;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /compliance */
final class ComplianceEndpoints {
  static final String NODE = "Only this node, even if it is inactive.";
  static final String DAYS = "How many days, up to today: 30, and 1000 at most.";

  static final String SCANNER = "Only this scanner's, such as openscap.";
  static final String AT = "As it stood at this time.";
  static final String CONTROL = "Only this control, such as a rule's id or a CVE.";
  static final String STATUS = "fail, error, warn, pass or not-applicable.";
  static final String SEVERITY = "high, medium, low or unknown.";
  static final String HAS_STATUS = "Only scans with a result of this status: " + STATUS;
  static final String HAS_SEVERITY = "Only scans with a failure that is " + SEVERITY;

  private record Summed(
      @Doc(NODE) @Nullable String node,
      @Doc(SCANNER) @Nullable String scanner,
      @Doc(AT) @Nullable Instant at,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Daily(
      @Doc(NODE) @Nullable String node,
      @Doc(SCANNER) @Nullable String scanner,
      @Doc(DAYS) @Nullable Integer days,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Latest(
      @Doc(NODE) @Nullable String node,
      @Doc(SCANNER) @Nullable String scanner,
      @Doc(HAS_STATUS) @Nullable Verdict status,
      @Doc(HAS_SEVERITY) @Nullable Severity severity,
      @Doc(AT) @Nullable Instant at,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Past(
      @Doc(NODE) @Nullable String node,
      @Doc(SCANNER) @Nullable String scanner,
      @Doc(HAS_STATUS) @Nullable Verdict status,
      @Doc(HAS_SEVERITY) @Nullable Severity severity,
      @Doc("Scans of this time or later.") @Nullable Instant since,
      @Doc("Scans before this time.") @Nullable Instant until,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Controls(
      @Doc(SCANNER) @Nullable String scanner,
      @Doc(CONTROL) @Nullable String control,
      @Doc("Only those that some node has as " + STATUS) @Nullable Verdict status,
      @Doc(SEVERITY) @Nullable Severity severity,
      @Doc(AT) @Nullable Instant at,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Results(
      @Doc(NODE) @Nullable String node,
      @Doc(SCANNER) @Nullable String scanner,
      @Doc(CONTROL) @Nullable String control,
      @Doc(STATUS) @Nullable Verdict status,
      @Doc(SEVERITY) @Nullable Severity severity,
      @Doc(AT) @Nullable Instant at,
      @Doc("Also those of each scan that has held since this time.") @Nullable Instant since,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Batch(
      @Doc("compliance.v1.") String schemaVersion,
      @Doc("An object with the scanner's name in 'scanner'.") JsonNode source,
      @Doc("A list: see docs/compliance.md.") JsonNode results) {}

  private record Forgotten(
      @Doc(Scopes.NODE) String name,
      @Doc("Only this scanner's scans, and no patch results.") @Nullable String scanner) {}

  private ComplianceEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        read("/compliance/summary", "Sums up the nodes' latest scans.")
            .answers(Summed.class, ComplianceSummary.class, ComplianceEndpoints::summary),
        read("/compliance/trend", "Sums up how each day ended, the oldest first.")
            .lists(Daily.class, ComplianceDay.class, ComplianceEndpoints::trend),
        read("/compliance/nodes", "Lists each node's latest scan by each scanner.")
            .lists(Latest.class, ScanSummary.class, ComplianceEndpoints::latest),
        read("/compliance/scans", "Lists all scans, the newest first.")
            .lists(Past.class, ScanSummary.class, ComplianceEndpoints::history),
        read("/compliance/controls", "Counts nodes by control, the most failed first.")
            .lists(Controls.class, ControlSummary.class, ComplianceEndpoints::controls),
        read("/compliance/results", "Lists the results of the nodes' latest scans.")
            .lists(Results.class, ComplianceResult.class, ComplianceEndpoints::results),
        Route.of("POST /compliance/results", COMPLIANCE_WRITE, "Takes a compliance.v1 batch.")
            .applyingLimits()
            .creates(Batch.class, StoredScans.class, ComplianceEndpoints::post),
        Route.of(
                "DELETE /compliance/nodes/{name}",
                NODES_WRITE,
                "Removes a node's scans and patch results.")
            .applyingLimits()
            .command("compliance forget NAME")
            .does(Forgotten.class, ComplianceEndpoints::forget));
  }

  /** Its command is the words of its path. */
  static Route read(String path, String summary) {
    return Route.of("GET " + path, NODES_READ, summary)
        .applyingLimits()
        .command(path.substring(1).replace('/', ' '));
  }

  static Rows rows(Services services, Call call, @Nullable JsonNode rule) {
    services.compliance().requireOn();
    return Scopes.readable(services, call, rule);
  }

  static int days(@Nullable Integer days) {
    if (days != null && (days < 1 || days > 1000)) {
      throw Problem.invalid("'days' must be 1 to 1000");
    }
    return days == null ? 30 : days;
  }

  private static ComplianceSummary summary(Services services, Call call, Summed in) {
    return new ScanListStore(rows(services, call, in.rule))
        .summary(new Selection(in.node, in.scanner, in.at, null, null, null, null));
  }

  private static Page<ComplianceDay> trend(Services services, Call call, Daily in) {
    Selection wanted = new Selection(in.node, in.scanner, null, null, null, null, null);
    return new ScanListStore(rows(services, call, in.rule))
        .trend(wanted, days(in.days), call.paging());
  }

  private static Page<ScanSummary> latest(Services services, Call call, Latest in) {
    Selection wanted =
        new Selection(in.node, in.scanner, in.at, null, null, in.status, in.severity);
    return new ScanListStore(rows(services, call, in.rule)).latest(wanted, call.paging());
  }

  private static Page<ScanSummary> history(Services services, Call call, Past in) {
    Selection wanted =
        new Selection(in.node, in.scanner, in.until, in.since, null, in.status, in.severity);
    return new ScanListStore(rows(services, call, in.rule)).history(wanted, call.paging());
  }

  private static Page<ControlSummary> controls(Services services, Call call, Controls in) {
    Selection wanted =
        new Selection(null, in.scanner, in.at, null, in.control, in.status, in.severity);
    return new FindingListStore(rows(services, call, in.rule)).controls(wanted, call.paging());
  }

  private static Page<ComplianceResult> results(Services services, Call call, Results in) {
    Selection wanted =
        new Selection(in.node, in.scanner, in.at, in.since, in.control, in.status, in.severity);
    return new FindingListStore(rows(services, call, in.rule)).results(wanted, call.paging());
  }

  private static StoredScans post(Services services, Call call, Batch in) {
    ObjectNode batch = Json.MAPPER.createObjectNode().put("schema_version", in.schemaVersion);
    batch.set("source", in.source);
    return services.compliance().addScans(call.caller(), batch.set("results", in.results));
  }

  private static void forget(Services services, Call call, Forgotten in) {
    Rows changeable = new Rows(services.queries(), call.caller().nodes(NODES_WRITE));
    if (!changeable.scope().isAll()) {
      changeable.requireNode(in.name);
    }
    services.compliance().forget(call.caller(), in.name, in.scanner);
  }
}
