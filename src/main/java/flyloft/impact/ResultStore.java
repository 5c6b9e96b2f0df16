package flyloft.impact;

import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.impact.ImpactReport.NodeImpact;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements on one analysis's nodes and findings. */
record ResultStore(Keyring keyring, long run) {
  /** A node, and the numbers of its findings. */
  record Row(int id, NodeImpact node, List<Integer> findings) {}

  /** Adds the active nodes of the scope, each with its latest catalog's environment. */
  int enlist(Handle tx, NodeScope scope, @Nullable String onlyIn) {
    return scope
        .applyTo(
            tx.createUpdate(
                """
                INSERT INTO impact_node (run_id, node_id, environment)
                SELECT :run, id, environment
                FROM node, coalesce(catalog_environment, facts_environment) AS environment
                WHERE id IN (<scope>) AND deactivated IS NULL AND expired IS NULL
                  AND environment = coalesce(:onlyIn, environment)
                """))
        .bind("run", run)
        .bind("onlyIn", onlyIn)
        .execute();
  }

  /** By name. */
  List<Row> nodes(Handle db, NodeScope scope) {
    return scope
        .applyTo(
            db.createQuery(
                """
                SELECT id, certname, environment, outcome, compiles, findings
                FROM impact_node JOIN node ON id = node_id
                WHERE run_id = :run AND id IN (<scope>) ORDER BY certname COLLATE "C"
                """))
        .bind("run", run)
        .map(
            (row, unused) ->
                new Row(
                    row.getInt(1),
                    new NodeImpact(
                        row.getString(2),
                        row.getString(3),
                        Outcome.valueOf(row.getString(4)),
                        row.getInt(5)),
                    List.of((Integer[]) row.getArray(6).getArray())))
        .list();
  }

  void conclude(Handle db, int node, Outcome outcome, int compiles, Collection<Integer> findings) {
    db.createUpdate(
            """
            UPDATE impact_node
            SET outcome = :outcome, compiles = compiles + :compiles, findings = :findings
            WHERE run_id = :run AND node_id = :node
            """)
        .bind("outcome", outcome.name())
        .bind("compiles", compiles)
        .bindArray("findings", Integer.class, findings)
        .bind("run", run)
        .bind("node", node)
        .execute();
  }

  void addFinding(Handle db, int number, byte[] json) {
    db.execute(
        "INSERT INTO impact_finding VALUES (?, ?, ?)",
        run,
        number,
        keyring.seal(Gzip.compress(json), context()));
  }

  Map<Integer, Finding> findings(Handle db) {
    Map<Integer, Finding> findings = new HashMap<>();
    db.select("SELECT number, sealed FROM impact_finding WHERE run_id = ?", run)
        .map((row, unused) -> Map.entry(row.getInt(1), open(row.getBytes(2))))
        .forEach(row -> findings.put(row.getKey(), row.getValue()));
    return findings;
  }

  private Finding open(byte[] sealed) {
    return Json.read(Gzip.expand(keyring.unseal(sealed, context())), Finding.class);
  }

  private String context() {
    return "finding of analysis " + run;
  }
}
