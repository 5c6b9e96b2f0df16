package flyloft.impact;

import com.fasterxml.jackson.databind.node.IntNode;
import flyloft.endpoints.Services;
import flyloft.impact.Finding.Kind;
import flyloft.impact.Finding.ParameterDiff;
import flyloft.query.NodeScope;
import java.util.List;

/** Made-up findings, for tests that show an analysis and have no JRuby. */
public final class SampleAnalysis {
  private SampleAnalysis() {}

  /** Nodes whose names begin with web change, and those with db fail for this reason. */
  public static void finish(Services services, long id, String failure) {
    List<ParameterDiff> parameters =
        List.of(
            new ParameterDiff(
                "content", null, null, List.of("-worker_processes 4;", "+worker_processes 8;")),
            new ParameterDiff("mode", IntNode.valueOf(644), IntNode.valueOf(640), List.of()));
    List<Finding> changes =
        List.of(
            new Finding(Kind.CHANGED, "File[/etc/nginx/nginx.conf]", parameters),
            Finding.of(Kind.ADDED, "Package[nginx-extras]"),
            Finding.of(Kind.CAUSE, "code: nginx/templates/nginx.conf.epp"));
    ResultStore store = new ResultStore(services.keyring(), id);
    Results results = new Results(services.database(), store);
    for (ResultStore.Row row : services.database().query(db -> store.nodes(db, NodeScope.ALL))) {
      if (row.node().name().startsWith("web")) {
        results.conclude(row.id(), Outcome.CHANGED, 1, changes);
      } else if (row.node().name().startsWith("db")) {
        results.conclude(row.id(), Outcome.FAILED, 1, List.of(Finding.of(Kind.FAILURE, failure)));
      } else {
        results.conclude(row.id(), Outcome.UNAFFECTED, 0, List.of());
      }
    }
    services.database().run(db -> RunStore.end(db, id, ImpactRun.Stage.FINISHED, null));
  }
}
