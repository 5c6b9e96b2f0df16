package flyloft.impact;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.impact.ImpactRun.Stage;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Starts, reads and cancels analyses for one caller. A caller with a limit sees only their own, and
 * of those only the nodes that they may see now.
 */
public record Analyses(
    Database database, Queries queries, Keyring keyring, Secrets secrets, Caller caller) {
  private static final int MOST_UNENDED = 20;

  /** A diff shows parts of a catalog, so it takes nodes:read too. */
  public NodeScope scope() {
    return caller.nodes(Permission.IMPACT_RUN).and(caller.nodes(Permission.NODES_READ));
  }

  /** {@code nodes} lies within {@link #scope}. {@code filter} describes it for the audit trail. */
  public ImpactRun start(Proposal proposal, NodeScope nodes, Object filter) {
    long id =
        database.transaction(
            tx -> {
              if (RunStore.countUnended(tx) >= MOST_UNENDED) {
                throw Problem.tooManyRequests(
                    MOST_UNENDED + " analyses are waiting or running. Wait, or cancel one",
                    Duration.ofMinutes(1));
              }
              long added = new RunStore(keyring).add(tx, caller.actor().name(), proposal);
              int count = new ResultStore(keyring, added).enlist(tx, nodes, proposal.from());
              // An empty analysis would pass for a change that does no harm.
              if (count == 0) {
                throw Problem.invalid(
                    "There is nothing to analyse: no active node matches"
                        + (proposal.from() == null ? "" : " in " + proposal.from()));
              }
              Map<String, Object> details =
                  Map.of("change", proposal.audited(), "filter", filter, "nodes", count);
              AuditStore.add(tx, caller.actor(), "impact.start", "" + added, details);
              return added;
            });
    return get(id);
  }

  /** The newest first, from {@code latest} down. */
  public List<ImpactRun> list(long latest, int limit) {
    NodeScope scope = scope();
    return queries.read(db -> RunStore.list(db, scope, onlyBy(scope), latest, limit));
  }

  private @Nullable String onlyBy(NodeScope scope) {
    return scope.isAll() ? null : caller.actor().name();
  }

  public ImpactRun get(long id) {
    return list(id, 1).stream()
        .filter(run -> run.id() == id)
        .findFirst()
        .orElseThrow(() -> Problem.notFound("There is no analysis " + id));
  }

  /** One that has ended stays as it is. */
  public ImpactRun cancel(long id) {
    String title = get(id).title();
    database.inTransaction(
        tx -> {
          if (RunStore.end(tx, id, Stage.CANCELLED, null)) {
            AuditStore.add(tx, caller.actor(), "impact.cancel", "" + id, Map.of("title", title));
          }
        });
    return get(id);
  }

  /** Redacted again, for the secrets that have become known since. */
  public ImpactReport report(long id) {
    ImpactRun run = get(id);
    ResultStore store = new ResultStore(keyring, id);
    List<ResultStore.Row> rows = queries.read(db -> store.nodes(db, scope()));
    Map<Integer, Finding> findings = queries.read(store::findings);
    Redactor redactor = secrets.current().redactor();
    findings.replaceAll((number, finding) -> finding.redacted(redactor));
    Map<Finding, List<String>> nodesByFinding = new HashMap<>();
    for (ResultStore.Row row : rows) {
      row.findings().stream()
          .map(number -> Objects.requireNonNull(findings.get(number)))
          .distinct()
          .forEach(
              finding ->
                  nodesByFinding
                      .computeIfAbsent(finding, unused -> new ArrayList<>())
                      .add(row.node().name()));
    }
    return new ImpactReport(
        run,
        ImpactReport.grouped(nodesByFinding),
        rows.stream().map(ResultStore.Row::node).toList());
  }
}
