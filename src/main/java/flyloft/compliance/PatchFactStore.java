package flyloft.compliance;

import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.nodes.Rows;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The statements on the patching fact. A node can send anything under that name, so every value is
 * checked before it is cast.
 */
public record PatchFactStore(Rows rows) {
  /** A row for each node that has either fact. {@code %s} is a further condition on the node. */
  private static final String FACTS =
      """
      (SELECT node_id, certname AS node, name AS fact, counts.*, coalesce(manager, '') AS manager,
        coalesce(last_checked, '') AS last_checked, truncated IS NOT DISTINCT FROM 'true' AS truncated,
        CASE WHEN jsonb_typeof(packages) = 'array' THEN packages ELSE '[]' END AS packages,
        CASE WHEN counts.available IS NULL THEN 'UNKNOWN' WHEN counts.security > 0 THEN 'SECURITY'
          WHEN counts.available > 0 THEN 'UPDATES' ELSE 'CURRENT' END AS state,
        CASE WHEN reboot_status IN ('required', 'not_required') THEN upper(reboot_status COLLATE "C")
          WHEN reboot_status IS NULL AND reboot_required = 'true' THEN 'REQUIRED'
          WHEN reboot_status IS NULL AND reboot_required = 'false' THEN 'NOT_REQUIRED'
          ELSE 'UNKNOWN' END AS reboot,
        coalesce(problem, '') AS problem
      FROM (
          SELECT DISTINCT ON (certname) node_id, certname, name, value
          FROM fact JOIN node ON node.id = node_id
          WHERE name IN ('flyloft_patching', 'patchbot') AND %s ORDER BY certname, name) AS chosen,
        LATERAL (SELECT coalesce(value, (SELECT facts -> name FROM volatile_facts
          WHERE volatile_facts.node_id = chosen.node_id)) #> '{}' AS whole OFFSET 0) AS loaded,
        jsonb_to_record(CASE WHEN jsonb_typeof(whole) = 'object' THEN whole ELSE '{}' END) AS said (
          status text, error text, scan_error text, cache_stale text, available text, security text,
          manager text, last_checked text, truncated text, reboot_status text, reboot_required text,
          packages jsonb),
        LATERAL (SELECT CASE
          WHEN status <> 'ok' OR scan_error <> '' THEN coalesce(error, scan_error, 'The check failed')
          WHEN cache_stale = 'true' THEN 'The last check is too old'
          WHEN concat(said.available, ' ', said.security) !~ '^[0-9]{1,9} [0-9]{1,9}$'
            THEN 'The fact must be a hash with counts in available and security'
          END AS problem OFFSET 0) AS checked,
        LATERAL (SELECT CASE WHEN problem IS NULL THEN CAST(said.available AS integer) END AS available,
          CASE WHEN problem IS NULL THEN CAST(said.security AS integer) END AS security) AS counts)
        AS facts
      """;

  private static final String ACTIVE = "deactivated IS NULL AND expired IS NULL";

  private static final String COUNTS =
      """
      count(*) AS nodes, count(*) FILTER (WHERE state = 'SECURITY') AS security,
      count(*) FILTER (WHERE state = 'UPDATES') AS updates,
      count(*) FILTER (WHERE state = 'CURRENT') AS "current",
      count(*) FILTER (WHERE state = 'UNKNOWN') AS unknown,
      count(*) FILTER (WHERE reboot = 'REQUIRED') AS reboot_required,
      coalesce(sum(available), 0) AS pending, coalesce(sum(security), 0) AS pending_security
      """;

  private static final String PACKAGES =
      ", jsonb_array_elements(packages) AS one WHERE state <> 'UNKNOWN' AND one ->> 'name' <> '' ";

  /** Security updates wait, only others do, none does, or the fact does not say. */
  public enum PatchState {
    SECURITY,
    UPDATES,
    CURRENT,
    UNKNOWN
  }

  /** Each part that is given must hold. Without a node, inactive ones are left out. */
  public record Filter(
      @Nullable String node,
      @Nullable PatchState state,
      @Nullable Reboot reboot,
      @Nullable String pending) {
    public static Filter of(@Nullable String node) {
      return new Filter(node, null, null, null);
    }
  }

  /** What a node's fact says. The counts are null where its state is unknown. */
  public record PatchingNode(
      String node,
      PatchState state,
      @Nullable Integer available,
      @Nullable Integer security,
      Reboot reboot,
      String manager,
      @Doc("As the node wrote it.") String lastChecked,
      @Doc("The node lists only some of its packages.") boolean truncated,
      @Doc("flyloft_patching or patchbot.") String fact,
      @Doc("Why the state is unknown.") String problem) {}

  /** The nodes that have the fact, by their state, and the updates that wait on all of them. */
  public record PatchingSummary(
      long nodes,
      long security,
      long updates,
      long current,
      long unknown,
      long rebootRequired,
      long pending,
      long pendingSecurity) {}

  /** The summary as it was last noted on a day. */
  public record PatchingDay(
      @Doc("In UTC, such as 2030-01-31.") String day,
      long nodes,
      long security,
      long updates,
      long current,
      long unknown,
      long rebootRequired,
      long pending,
      long pendingSecurity) {}

  /** A package, and the nodes on which an update waits. */
  public record PendingPackage(
      String name, long nodes, @Doc("Those on which it is a security update.") long security) {}

  /** An update that waits on one node. */
  public record PendingUpdate(
      String name, String arch, String current, String available, String repo, boolean security) {}

  private static String nodes(Filter filter) {
    return "node_id IN (<scope>) AND " + (filter.node == null ? ACTIVE : "certname = :node");
  }

  private static String facts(Filter filter) {
    return " FROM " + FACTS.formatted(nodes(filter));
  }

  public PatchingSummary summary(Filter filter) {
    return rows.one(PatchingSummary.class, "SELECT " + COUNTS + facts(filter), filter);
  }

  /** The oldest first. */
  public Page<PatchingDay> trend(Filter filter, int days, Paging paging) {
    String sql =
        """
        SELECT day, day AS key, %s FROM patch_day JOIN node ON node.id = node_id
        WHERE %s AND day > greatest(
          CAST(nullif(:key, '') AS date), CAST(now() AT TIME ZONE 'UTC' AS date) - %d)
        GROUP BY day ORDER BY day
        """
            .formatted(COUNTS, nodes(filter), days);
    return rows.page(PatchingDay.class, paging, sql, filter);
  }

  /** By name. */
  public Page<PatchingNode> list(Filter filter, Paging paging) {
    String sql =
        """
        SELECT node, node AS key, state, available, security, reboot, manager, last_checked,
          truncated, fact, problem
        %s WHERE node > :key AND state = coalesce(:state, state) AND reboot = coalesce(:reboot, reboot)
          AND (CAST(:pending AS text) IS NULL OR (state <> 'UNKNOWN'
            AND packages @> jsonb_build_array(jsonb_build_object('name', CAST(:pending AS text)))))
        ORDER BY node
        """
            .formatted(facts(filter));
    return rows.page(PatchingNode.class, paging, sql, filter);
  }

  /** Those that wait on the most nodes first. */
  public Page<PendingPackage> packages(Filter filter, Paging paging) {
    String sql =
        """
        SELECT * FROM (
            SELECT left(one ->> 'name', 255) AS name, count(DISTINCT node_id) AS nodes,
              count(DISTINCT node_id) FILTER (WHERE one ->> 'security' = 'true') AS security
            %s GROUP BY 1) AS counted,
          CAST(1999999999 - nodes AS text) AS key, concat(name) AS subkey
        WHERE (key, subkey) > (:key, :subkey) ORDER BY key, subkey
        """
            .formatted(facts(filter) + PACKAGES);
    return rows.page(PendingPackage.class, paging, sql, filter);
  }

  /** By name. */
  public Page<PendingUpdate> updates(String node, Paging paging) {
    rows.requireNode(node);
    Filter filter = Filter.of(node);
    String sql =
        """
        SELECT * FROM (
          SELECT DISTINCT one ->> 'name' AS name, left(one ->> 'name', 255) AS key,
            md5(CAST(one AS text)) AS subkey, concat(one ->> 'arch') AS arch,
            concat(one ->> 'current') AS "current", concat(one ->> 'available') AS available,
            concat(one ->> 'repo') AS repo, concat(one ->> 'security') = 'true' AS security
          %s) AS waiting
        WHERE (key, subkey) > (:key, :subkey) ORDER BY key, subkey
        """
            .formatted(facts(filter) + PACKAGES);
    return rows.page(PendingUpdate.class, paging, sql, filter);
  }

  /**
   * Writes only what has changed since the last call. A node that is deleted meanwhile is skipped.
   */
  static void noteToday(Handle db) {
    db.execute(
        """
        INSERT INTO patch_day
        SELECT news.* FROM (
            SELECT CAST(now() AT TIME ZONE 'UTC' AS date), node_id, available, security, state, reboot
            FROM %s
            EXCEPT SELECT * FROM patch_day WHERE day = CAST(now() AT TIME ZONE 'UTC' AS date)) AS news
          JOIN node ON node.id = node_id FOR KEY SHARE OF node
        ON CONFLICT (node_id, day) DO UPDATE SET available = excluded.available,
          security = excluded.security, state = excluded.state, reboot = excluded.reboot
        """
            .formatted(FACTS.formatted(ACTIVE)));
  }
}
