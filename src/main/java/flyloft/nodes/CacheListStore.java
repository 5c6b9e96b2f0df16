package flyloft.nodes;

import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The statement that lists which nodes have cached catalogs. */
public record CacheListStore(Rows rows) {
  /** A node's cached catalogs for one environment, and the times of the latest. */
  public record CachedNode(
      String node, String environment, long catalogs, Instant storedAt, Instant expiresAt) {}

  /** {@code search} is a part of a node's name. */
  public record Filter(String search, @Nullable String environment) {}

  /** By node and environment. */
  public Page<CachedNode> list(Filter filter, Paging paging) {
    return rows.page(
        CachedNode.class,
        paging,
        """
        SELECT certname AS node, environment, certname AS key, environment AS subkey,
          count(*) AS catalogs, max(stored_at) AS stored_at, max(expires_at) AS expires_at
        FROM cached_catalog JOIN node USING (certname)
        WHERE id IN (<scope>) AND expires_at > now() AND strpos(lower(certname), lower(:search)) > 0
          AND (CAST(:environment AS text) IS NULL OR environment = :environment)
          AND (certname, environment) > (:key, :subkey)
        GROUP BY certname, environment ORDER BY certname, environment
        """,
        filter);
  }
}
