package flyloft.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that read catalogs and their resources. */
public record CatalogListStore(Rows rows) {
  private static final String RESOURCE = "type, title, exported, tags, file, line, parameters";

  /** A resource of a catalog. */
  public record Resource(
      String type,
      String title,
      boolean exported,
      List<String> tags,
      @Nullable String file,
      @Nullable Integer line,
      JsonNode parameters) {}

  /** A relationship between two resources. */
  public record Edge(
      String sourceType,
      String sourceTitle,
      String relationship,
      String targetType,
      String targetTitle) {}

  /** A node's latest catalog. */
  public record NodeCatalog(
      String node,
      Instant at,
      @Nullable String environment,
      String version,
      @Nullable String uuid,
      @Nullable String codeId,
      @Nullable String producer,
      List<Resource> resources,
      List<Edge> edges) {}

  /** How a catalog differed from the one before. A changed resource is in both lists. */
  public record CatalogChange(
      Instant at,
      String version,
      @Nullable String uuid,
      List<Resource> added,
      List<Resource> removed) {}

  /** A resource, and the node whose catalog has it. */
  public record NodeResource(
      String node,
      String type,
      String title,
      boolean exported,
      List<String> tags,
      @Nullable String file,
      @Nullable Integer line,
      JsonNode parameters) {}

  /** Each part that is given must hold. */
  public record Filter(
      @Nullable String node,
      @Nullable String environment,
      @Nullable String type,
      @Nullable String title,
      @Nullable String tag,
      @Nullable Boolean exported) {}

  private static String resourcesWhere(String condition) {
    return """
        (SELECT coalesce(json_agg(one ORDER BY type, title), '[]')
          FROM (SELECT %s FROM resource WHERE resource.id %s) AS one)
        """
        .formatted(RESOURCE, condition);
  }

  public NodeCatalog of(String node) {
    rows.requireNode(node);
    return rows.find(
            """
            SELECT certname AS node, catalog_produced_at AS at, catalog_environment AS environment,
              catalog_version AS version, catalog_uuid AS uuid, catalog_code_id AS code_id,
              catalog_producer AS producer, %s AS resources, coalesce(edges, '[]') AS edges
            FROM node LEFT JOIN edge_set ON edge_set.id = catalog_edge_set
            WHERE certname = :name AND node.id IN (<scope>) AND catalog_produced_at IS NOT NULL
            """
                .formatted(
                    resourcesWhere(
                        "IN (SELECT resource_id FROM catalog_resource WHERE node_id = node.id)")),
            new Rows.Named(node))
        .map(row -> Rows.as(NodeCatalog.class, row))
        .orElseThrow(() -> Problem.notFound("No catalog is stored for " + node));
  }

  /** The newest first. */
  public Page<CatalogChange> changes(String node, Paging paging) {
    rows.requireNode(node);
    return rows.page(
        CatalogChange.class,
        paging,
        """
        SELECT changed_at AS at, changed_at AS key, subkey, change.version,
          change.catalog_uuid AS uuid, %s AS added, %s AS removed
        FROM catalog_change AS change JOIN node ON node.id = node_id,
          md5(concat(change.catalog_uuid, change.version)) AS subkey
        WHERE certname = :name AND node_id IN (<scope>)
          AND (:first OR (changed_at, :subkey) < (CAST(nullif(:key, '') AS timestamptz), subkey))
        ORDER BY changed_at DESC, subkey
        """
            .formatted(resourcesWhere("= ANY (added)"), resourcesWhere("= ANY (removed)")),
        new Rows.Named(node));
  }

  /** By node, type and title. An inactive node's count only if the filter names it. */
  public Page<NodeResource> resources(Filter filter, Paging paging) {
    if (filter.node != null) {
      rows.requireNode(filter.node);
    }
    return rows.page(
        NodeResource.class,
        paging,
        """
        SELECT certname AS node, certname AS key, subkey, %s
        FROM node JOIN catalog_resource ON node_id = node.id
          JOIN resource ON resource.id = resource_id,
          concat(type, ' ', left(title, 200), ' ', md5(title)) AS subkey
        WHERE node.id IN (<scope>)
          AND (certname = :node
            OR (CAST(:node AS text) IS NULL AND deactivated IS NULL AND expired IS NULL))
          AND (CAST(:environment AS text) IS NULL OR catalog_environment = :environment)
          AND (CAST(:type AS text) IS NULL OR lower(type) = lower(:type))
          AND (CAST(:title AS text) IS NULL OR title = :title)
          AND (CAST(:tag AS text) IS NULL OR lower(:tag) = ANY (tags))
          AND (CAST(:exported AS boolean) IS NULL OR exported = :exported)
          AND certname >= :key AND (certname > :key OR subkey COLLATE "C" > :subkey)
        ORDER BY certname, subkey COLLATE "C"
        """
            .formatted(RESOURCE),
        filter);
  }
}
