package flyloft.nodes;

import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.query.NodeScope;
import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that list and count nodes. */
public record NodeListStore(Rows rows) {
  public static final Duration UNREPORTED_AFTER = Duration.ofHours(2);

  /** Worked out once. A longer span than this would leave the range of times. */
  static final String SILENT_SINCE =
      "(SELECT now() - make_interval(secs => least(:silentSeconds, 1e11)))";

  private static final String NODES =
      """
      (SELECT id, certname AS name,
        CASE WHEN deactivated IS NOT NULL THEN 'DEACTIVATED' WHEN expired IS NOT NULL THEN 'EXPIRED'
          ELSE 'ACTIVE' END AS state,
        deactivated IS NULL AND expired IS NULL AS active,
        CASE WHEN coalesce(report_end_time < %s, true)
            THEN 'UNREPORTED'
          WHEN report_status IN ('failed', 'changed') THEN upper(report_status COLLATE "C")
          WHEN report_noop_pending THEN 'NOOP' ELSE 'UNCHANGED' END AS status,
        coalesce(catalog_environment, facts_environment, report_environment) AS environment,
        least(deactivated, expired) AS inactive_since, facts_received_at AS facts_at,
        catalog_received_at AS catalog_at, report_end_time AS report_at,
        encode(report_hash, 'hex') AS report
      FROM node WHERE id IN (<scope>)) AS shown
      """
          .formatted(SILENT_SINCE);

  static final String MATCHING =
      NODES
          + """
          WHERE (:search = '' OR strpos(lower(name), lower(:search)) > 0)
            AND (CAST(:environment AS text) IS NULL OR environment = :environment)
            AND (CAST(:status AS text) IS NULL OR status = :status)
            AND CASE :states WHEN 'ACTIVE' THEN active WHEN 'INACTIVE' THEN NOT active ELSE true END
          """;

  /** Which nodes are looked at. */
  public enum States {
    ACTIVE,
    INACTIVE,
    ANY
  }

  /** Each part that is given must hold. A node that is silent for longer is unreported. */
  public record Filter(
      String search,
      @Nullable String environment,
      Node.@Nullable Status status,
      States states,
      long silentSeconds) {
    public static final Filter NONE =
        new Filter("", null, null, States.ANY, UNREPORTED_AFTER.toSeconds());
  }

  /** How many nodes have each status. */
  public record NodeCounts(
      long total, long failed, long changed, long noop, long unchanged, long unreported) {}

  /** The values of the statement on one node. */
  public record One(String name, long silentSeconds) {}

  public Node get(String name) {
    return rows.find(
            "SELECT * FROM " + NODES + "WHERE name = :name",
            new One(name, UNREPORTED_AFTER.toSeconds()))
        .map(row -> Rows.as(Node.class, row))
        .orElseThrow(() -> Node.unknown(name));
  }

  /** By name. */
  public Page<Node> list(Filter filter, Paging paging) {
    return rows.page(
        Node.class,
        paging,
        "SELECT *, name AS key FROM " + MATCHING + "AND name > :key ORDER BY name",
        filter);
  }

  public NodeCounts count(Filter filter) {
    String sql =
        """
        SELECT count(*) AS total,
          count(*) FILTER (WHERE status = 'FAILED') AS failed,
          count(*) FILTER (WHERE status = 'CHANGED') AS changed,
          count(*) FILTER (WHERE status = 'NOOP') AS noop,
          count(*) FILTER (WHERE status = 'UNCHANGED') AS unchanged,
          count(*) FILTER (WHERE status = 'UNREPORTED') AS unreported
        FROM
        """;
    return rows.one(NodeCounts.class, sql + MATCHING, filter);
  }

  /** Keeps the node as it is until the commit. False unless it exists, and is in the scope. */
  static boolean lock(Handle tx, NodeScope scope, String name) {
    return scope
        .applyTo(
            tx.createQuery(
                "SELECT id FROM node WHERE certname = :name AND id IN (<scope>) FOR NO KEY UPDATE"))
        .bind("name", name)
        .mapTo(int.class)
        .findOne()
        .isPresent();
  }

  static boolean isDeactivated(Handle tx, String name) {
    return tx.select("SELECT deactivated IS NOT NULL FROM node WHERE certname = ?", name)
        .mapTo(boolean.class)
        .one();
  }
}
