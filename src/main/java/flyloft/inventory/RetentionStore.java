package flyloft.inventory;

import flyloft.inventory.NodeStore.Node;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements that find what has outlived its time, or is no longer used. */
final class RetentionStore {
  /** Of a node: it is active, and has sent nothing {@code :since}. */
  static final String SILENT =
      NodeStore.IS_ACTIVE
          + """
          AND expires_facts AND coalesce(greatest(
            facts_produced_at, catalog_produced_at, report_produced_at, expires_facts_updated,
            (SELECT produced_at FROM catalog_inputs WHERE node_id = id)) < :since, true)
          """;

  /** Of a node: it went inactive before {@code :since}. */
  static final String INACTIVE = "least(deactivated, expired) < :since";

  private static final String UNUSED_RESOURCE =
      """
      NOT EXISTS (SELECT FROM catalog_resource WHERE resource_id = resource.id)
      AND NOT EXISTS (
        SELECT FROM catalog_change, unnest(added || removed) AS used WHERE used = resource.id)
      """;

  private RetentionStore() {}

  static List<String> nodes(Handle db, String condition, Instant since) {
    return db.createQuery("SELECT certname FROM node WHERE " + condition)
        .bind("since", NodeStore.at(since))
        .mapTo(String.class)
        .list();
  }

  static boolean holds(Handle tx, String condition, Instant since, Node node) {
    return tx.createQuery("SELECT EXISTS (SELECT FROM node WHERE id = :id AND " + condition + ")")
        .bind("id", node.id())
        .bind("since", NodeStore.at(since))
        .mapTo(boolean.class)
        .one();
  }

  /** A node's row repeats its latest report, and must not outlast it or its events. */
  static void forgetLatest(Handle tx, String table, LocalDate day) {
    String forgotten =
        switch (table) {
          case "event" ->
              "report_successes = 0, report_failures = 0, report_noops = 0, report_skips = 0";
          case "report" ->
              """
              report_produced_at = NULL, report_end_time = NULL, report_hash = NULL,
              report_environment = NULL, report_status = NULL, report_noop = NULL,
              report_noop_pending = NULL, report_corrective_change = NULL, report_job_id = NULL,
              report_cached_catalog_status = NULL, report_successes = NULL, report_failures = NULL,
              report_noops = NULL, report_skips = NULL
              """;
          default -> "";
        };
    if (!forgotten.isEmpty()) {
      tx.createUpdate("UPDATE node SET " + forgotten + " WHERE report_produced_at < :end")
          .bind("end", NodeStore.at(day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant()))
          .execute();
    }
  }

  static List<Long> unusedResources(Handle db) {
    return db.createQuery("SELECT id FROM resource WHERE " + UNUSED_RESOURCE)
        .mapTo(long.class)
        .list();
  }

  /** Changed catalogs wait meanwhile, so the search for resources is done beforehand. */
  static void sweepShared(Handle tx, List<Long> resources) {
    tx.execute("SELECT pg_advisory_xact_lock(" + ResourceStore.SWEEP_LOCK + ")");
    tx.createUpdate("DELETE FROM resource WHERE id = ANY (:ids) AND " + UNUSED_RESOURCE)
        .bindArray("ids", Long.class, resources)
        .execute();
    tx.execute(
        "DELETE FROM edge_set WHERE NOT EXISTS"
            + " (SELECT FROM node WHERE catalog_edge_set = edge_set.id)");
  }

  /** A name that a write brings back at this very moment returns with the next write. */
  static void sweepNames(Handle tx) {
    tx.execute(
        """
        DELETE FROM environment WHERE NOT EXISTS (
            SELECT FROM node WHERE name IN (facts_environment, catalog_environment))
          AND NOT EXISTS (SELECT FROM report_count WHERE environment = name AND reports > 0)
        """);
    tx.execute(
        """
        DELETE FROM producer
        WHERE NOT EXISTS (SELECT FROM node WHERE name IN (facts_producer, catalog_producer))
          AND NOT EXISTS (SELECT FROM report WHERE report.producer = name)
        """);
  }
}
