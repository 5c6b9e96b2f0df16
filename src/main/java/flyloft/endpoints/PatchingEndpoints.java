package flyloft.endpoints;

import static flyloft.access.Permission.COMPLIANCE_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.endpoints.ComplianceEndpoints.DAYS;
import static flyloft.endpoints.ComplianceEndpoints.NODE;
import static flyloft.endpoints.ComplianceEndpoints.days;
import static flyloft.endpoints.ComplianceEndpoints.read;
import static flyloft.endpoints.ComplianceEndpoints.rows;
import static flyloft.endpoints.Scopes.RULE;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.compliance.PatchFactStore;
import flyloft.compliance.PatchFactStore.Filter;
import flyloft.compliance.PatchFactStore.PatchState;
import flyloft.compliance.PatchFactStore.PatchingDay;
import flyloft.compliance.PatchFactStore.PatchingNode;
import flyloft.compliance.PatchFactStore.PatchingSummary;
import flyloft.compliance.PatchFactStore.PendingPackage;
import flyloft.compliance.PatchFactStore.PendingUpdate;
import flyloft.compliance.PatchListStore;
import flyloft.compliance.PatchListStore.PatchResult;
import flyloft.compliance.Reboot;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /patching */
final class PatchingEndpoints {
  private record Ruled(@Doc(RULE) @Nullable JsonNode rule) {}

  private record Daily(
      @Doc(NODE) @Nullable String node,
      @Doc(DAYS) @Nullable Integer days,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Waiting(
      @Doc(NODE) @Nullable String node,
      @Doc("security, updates, current or unknown.") @Nullable PatchState state,
      @Doc("required, not_required or unknown.") @Nullable Reboot reboot,
      @Doc("Only those on which an update of this package waits.") @Nullable String pending,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Results(
      @Doc(NODE) @Nullable String node,
      @Doc("Only this job's.") @Nullable Long job,
      @Doc("Only those that failed, or did not.") @Nullable Boolean failed,
      @Doc("Only those that list this package.") @Nullable String touched,
      @Doc("Those of this time or later.") @Nullable Instant since,
      @Doc("Those before this time.") @Nullable Instant until,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Posted(
      @Doc(Scopes.NODE) String node, @Doc("What the patch task printed.") JsonNode result) {}

  private PatchingEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        read("/patching/summary", "Counts nodes by what their patching fact says.")
            .answers(
                Ruled.class,
                PatchingSummary.class,
                (services, call, in) -> facts(services, call, in.rule).summary(Filter.of(null))),
        read("/patching/trend", "Gives the summary of each day, the oldest first.")
            .lists(Daily.class, PatchingDay.class, PatchingEndpoints::trend),
        read("/patching/nodes", "Lists what each node's patching fact says.")
            .lists(Waiting.class, PatchingNode.class, PatchingEndpoints::nodes),
        Route.of("GET /patching/nodes/{name}/updates", NODES_READ, "Lists a node's updates.")
            .applyingLimits()
            .command("patching updates NAME")
            .lists(
                NodeEndpoints.Named.class,
                PendingUpdate.class,
                (services, call, in) ->
                    facts(services, call, null).updates(in.name(), call.paging())),
        read("/patching/packages", "Counts the nodes on which each package's update waits.")
            .lists(
                Ruled.class,
                PendingPackage.class,
                (services, call, in) ->
                    facts(services, call, in.rule).packages(Filter.of(null), call.paging())),
        read("/patching/results", "Lists what patch tasks did, the newest first.")
            .lists(Results.class, PatchResult.class, PatchingEndpoints::results),
        Route.of("POST /patching/results", COMPLIANCE_WRITE, "Takes a patch task's result.")
            .applyingLimits()
            .command("patching post NODE RESULT_FILE")
            .does(
                Posted.class,
                (services, call, in) ->
                    services.compliance().addPatchResult(call.caller(), in.node, in.result)));
  }

  private static PatchFactStore facts(Services services, Call call, @Nullable JsonNode rule) {
    return new PatchFactStore(rows(services, call, rule));
  }

  private static Page<PatchingDay> trend(Services services, Call call, Daily in) {
    return facts(services, call, in.rule).trend(Filter.of(in.node), days(in.days), call.paging());
  }

  private static Page<PatchingNode> nodes(Services services, Call call, Waiting in) {
    return facts(services, call, in.rule)
        .list(new Filter(in.node, in.state, in.reboot, in.pending), call.paging());
  }

  private static Page<PatchResult> results(Services services, Call call, Results in) {
    return new PatchListStore(rows(services, call, in.rule))
        .list(
            new PatchListStore.Filter(in.node, in.job, in.failed, in.touched, in.since, in.until),
            call.paging());
  }
}
