package flyloft.bench;

import flyloft.console.SampleFleet;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.time.Instant;

/**
 * The sample and generated nodes that were really sent, and copies of their rows under other names:
 * facts, reports and events, but not catalogs. Sending 20,000 would take a quarter of an hour.
 */
final class CopiedFleet {
  static final int ORIGINALS = 200;

  private static final int RUNS = 5;

  // A copy's id is its original's, plus 10,000 times its number. Its name sorts after the
  // original's.
  private static final String COPY =
      """
      SET search_path = flyloft; SET synchronous_commit = off;
      CREATE TEMP TABLE copy AS SELECT id AS original, id + 10000 * number AS id,
          split_part(certname, '.', 1) AS old_host, split_part(certname, '.', 1) || 'x' || number AS host
        FROM node, generate_series(%d, %d) AS number WHERE id < 10000 ORDER BY 2;
      CREATE FUNCTION pg_temp.rehash(hash bytea, id integer) RETURNS bytea LANGUAGE sql
        AS 'SELECT substring(sha256(hash || int4send(id)) FOR 20)';
      INSERT INTO node OVERRIDING SYSTEM VALUE SELECT made.* FROM copy JOIN node ON node.id = original,
        jsonb_populate_record(node, jsonb_build_object('id', copy.id,
          'certname', replace(certname, old_host, host),
          'report_hash', pg_temp.rehash(report_hash, copy.id))) AS made;
      SET session_replication_role = replica;
      INSERT INTO fact SELECT made.* FROM copy, LATERAL (SELECT * FROM fact WHERE node_id = original OFFSET 0) AS one,
        LATERAL (SELECT copy.id, name, CASE WHEN name IN ('networking', 'trusted')
          THEN CAST(replace(CAST(value AS text), old_host, host) AS jsonb) ELSE value END) AS made;
      INSERT INTO volatile_facts SELECT made.* FROM copy JOIN volatile_facts ON node_id = copy.original,
        jsonb_populate_record(volatile_facts, jsonb_build_object('node_id', copy.id)) AS made;
      INSERT INTO report SELECT made.* FROM copy JOIN report ON node_id = original,
        jsonb_populate_record(report, jsonb_build_object('node_id', copy.id,
          'hash', pg_temp.rehash(hash, copy.id))) AS made ORDER BY made.end_time;
      INSERT INTO event SELECT made.* FROM copy JOIN event ON node_id = original,
        jsonb_populate_record(event, jsonb_build_object('node_id', copy.id,
          'report_hash', pg_temp.rehash(report_hash, copy.id))) AS made;
      UPDATE report_count SET reports = reports / %1$d * (%2$d + 1);
      """;

  private final Sandbox sandbox;
  private int copies = 1;

  CopiedFleet(Sandbox sandbox) throws IOException, InterruptedException {
    this.sandbox = sandbox;
    SampleFleet.main(new String[] {sandbox.env("PDB_PLAIN_URL")});
    int generated =
        ORIGINALS - Integer.parseInt(Writes.sql(sandbox, "SELECT count(*) FROM flyloft.node"));
    Fleet fleet = new Fleet(1, generated, Instant.now());
    try (PdbClient client = new PdbClient(sandbox)) {
      new Load("Nodes", generated, PdbClient.CLIENTS, node -> client.sendRun(fleet, node, 1 - RUNS))
          .run();
      for (int run = 2 - RUNS; run <= 0; run++) {
        new Ingest(sandbox, client).sendReports(fleet, 0, generated, run);
      }
    }
  }

  void growTo(int nodes) {
    System.err.println("Copying, to " + nodes + " nodes");
    Writes.sql(sandbox, COPY.formatted(copies, nodes / ORIGINALS - 1));
    copies = nodes / ORIGINALS;
    Writes.sql(sandbox, "VACUUM ANALYZE");
    Writes.sql(sandbox, "CHECKPOINT");
  }
}
