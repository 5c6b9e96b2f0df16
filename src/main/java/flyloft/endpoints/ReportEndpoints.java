package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.RULE;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.nodes.ReportListStore;
import flyloft.nodes.ReportListStore.FullReport;
import flyloft.nodes.ReportListStore.ReportSummary;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** /reports */
final class ReportEndpoints {
  private enum Outcome {
    FAILED,
    CHANGED,
    UNCHANGED
  }

  private record Filter(
      @Doc("Only this node's.") @Nullable String node,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc("failed, changed or unchanged.") @Nullable Outcome status,
      @Doc("Runs that ended at this time or later.") @Nullable Instant since,
      @Doc("Runs that ended before this time.") @Nullable Instant until,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Hashed(@Doc("The report's hash.") String hash) {}

  private ReportEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /reports", NODES_READ, "Lists reports, the newest first.")
            .applyingLimits()
            .command("report list")
            .lists(Filter.class, ReportSummary.class, ReportEndpoints::list),
        Route.of(
                "GET /reports/{hash}",
                NODES_READ,
                "Shows a report with its logs, metrics and events.")
            .applyingLimits()
            .command("report show HASH")
            .answers(
                Hashed.class,
                FullReport.class,
                (services, call, in) ->
                    new ReportListStore(Scopes.readable(services, call, null)).get(in.hash)));
  }

  private static Page<ReportSummary> list(Services services, Call call, Filter in) {
    String status = in.status == null ? null : in.status.name().toLowerCase(Locale.ROOT);
    return new ReportListStore(Scopes.readable(services, call, in.rule))
        .list(
            new ReportListStore.Filter(in.node, in.environment, status, in.since, in.until),
            call.paging());
  }
}
