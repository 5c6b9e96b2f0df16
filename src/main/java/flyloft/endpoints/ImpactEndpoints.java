package flyloft.endpoints;

import static flyloft.access.Permission.IMPACT_RUN;
import static flyloft.endpoints.Scopes.QUERY;
import static flyloft.endpoints.Scopes.RULE;
import static java.lang.Boolean.TRUE;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.catalog.CacheSettings;
import flyloft.endpoints.HieraChangeEndpoints.HieraChanges;
import flyloft.endpoints.Proposals.GroupProposal;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.impact.Analyses;
import flyloft.impact.ImpactReport;
import flyloft.impact.ImpactRun;
import flyloft.impact.ImpactSettings;
import flyloft.impact.Proposal;
import flyloft.impact.ReportText;
import flyloft.inventory.InventorySettings;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** /impact. The CLI's own command starts an analysis, waits for it and prints its report. */
final class ImpactEndpoints {
  static final String ID = "The analysis's number.";

  record Wanted(
      @Doc("Only the nodes of this environment. 'to' needs it.") @Nullable String from,
      @Doc("The environment whose code would replace theirs.") @Nullable String to,
      @Doc("The nodes would move to 'to', and get its name as $environment.")
          @Nullable Boolean move,
      @Doc("Unsaved changes, as /hiera/changes takes them.") @Nullable HieraChanges hiera,
      @Doc("Unsaved changes to groups, in order.") @Nullable List<GroupProposal> groups,
      @Doc("Only these nodes.") @Nullable List<String> nodes,
      @Doc(RULE) @Nullable JsonNode rule,
      @Doc(QUERY) @Nullable JsonNode query,
      @Doc("Also compiles uncacheable nodes, whose functions then really run.")
          @Nullable Boolean compileUncacheable,
      @Doc("Also compiles a branch that changes libraries or types. Reload the server afterwards.")
          @Nullable Boolean loadLibraries) {
    Wanted {
      if (to == null && hiera == null && groups == null) {
        throw Problem.invalid("Give a change: 'from' and 'to', 'hiera' or 'groups'");
      } else if (to != null && (from == null || from.equals(to))) {
        throw Problem.invalid("'to' needs another environment as 'from'");
      } else if (to == null && TRUE.equals(move)) {
        throw Problem.invalid("'move' needs 'to'");
      } else if (Stream.of(from, to).anyMatch(it -> it != null && !it.matches("\\w{1,255}"))) {
        throw Problem.invalid(
            "An environment's name has letters, digits and underscores: r10k deploys the branch"
                + " my-fix as my_fix");
      }
    }
  }

  private record Numbered(@Doc(ID) long id) {}

  private record Worded(
      @Doc(ID) long id, @Doc("Gives Markdown, for a pull request.") @Nullable Boolean markdown) {}

  private ImpactEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("POST /impact", IMPACT_RUN, "Starts an impact analysis.")
            .applyingLimits()
            .creates(Wanted.class, ImpactRun.class, ImpactEndpoints::start),
        Route.of("GET /impact", IMPACT_RUN, "Lists impact analyses, the newest first.")
            .applyingLimits()
            .command("impact list")
            .lists(Nothing.class, ImpactRun.class, (services, call, in) -> list(services, call)),
        Route.of("GET /impact/{id}", IMPACT_RUN, "Shows how far an analysis has come.")
            .applyingLimits()
            .command("impact status ID")
            .answers(
                Numbered.class,
                ImpactRun.class,
                (services, call, in) -> services.analyses(call.caller()).get(in.id)),
        Route.of("GET /impact/{id}/report", IMPACT_RUN, "Gives all that an analysis has found.")
            .applyingLimits()
            .answers(
                Numbered.class,
                ImpactReport.class,
                (services, call, in) -> services.analyses(call.caller()).report(in.id)),
        Route.of("GET /impact/{id}/text", IMPACT_RUN, "Gives an analysis's report for people.")
            .applyingLimits()
            .responds(Worded.class, ImpactEndpoints::text),
        Route.of(
                "POST /impact/{id}/cancel",
                IMPACT_RUN,
                "Stops an analysis, and keeps its findings.")
            .applyingLimits()
            .command("impact cancel ID")
            .answers(
                Numbered.class,
                ImpactRun.class,
                (services, call, in) -> services.analyses(call.caller()).cancel(in.id)));
  }

  private static ImpactRun start(Services services, Call call, Wanted in) {
    if (!ImpactSettings.from(services.settings()).enabled()
        || !CacheSettings.from(services.settings()).enabled()
        || !InventorySettings.from(services.settings()).enabled()) {
      throw new Problem(409, "This needs impact, catalog-cache and inventory to be enabled");
    }
    Analyses analyses = services.analyses(call.caller());
    NodeScope scope =
        analyses
            .scope()
            .and(Scopes.of(services, call, IMPACT_RUN, in.rule))
            .and(Scopes.foundBy(services, call, in.query))
            .and(in.nodes == null ? NodeScope.ALL : NodeScope.named(in.nodes));
    Rows rows = new Rows(services.queries(), scope);
    if (in.nodes != null) {
      in.nodes.forEach(new Rows(services.queries(), analyses.scope())::requireNode);
    }
    Proposals proposals = new Proposals(services, call.caller());
    Proposal proposal =
        new Proposal(
            in.from,
            in.to,
            TRUE.equals(in.move),
            TRUE.equals(in.compileUncacheable),
            TRUE.equals(in.loadLibraries),
            in.hiera == null ? List.of() : proposals.hiera(in.hiera),
            in.groups == null ? List.of() : proposals.groups(in.groups, in.to));
    Map<String, @Nullable Object> filter = new HashMap<>();
    filter.put("rule", in.rule);
    filter.put("query", in.query);
    return analyses.start(proposal, rows.settled(), filter);
  }

  private static Page<ImpactRun> list(Services services, Call call) {
    long latest = call.paging().after(Long::parseLong, Long.MAX_VALUE) - 1;
    return call.paging()
        .page(services.analyses(call.caller()).list(latest, call.paging().rows()), ImpactRun::id);
  }

  private static Response text(Services services, Call call, Worded in) {
    ImpactReport report = services.analyses(call.caller()).report(in.id);
    return Response.text(
        200, TRUE.equals(in.markdown) ? ReportText.markdown(report) : ReportText.plain(report));
  }
}
