package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.secrets.Copy;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;

/** The statements on the resources and edge sets that nodes share. */
record ResourceStore(Keyring keyring) {
  /** Writers hold it shared, so that nothing is swept between being found and being used. */
  static final String SWEEP_LOCK = "CAST(CAST('resource' AS regclass) AS bigint)";

  /** The resources' digests are in order. */
  @SuppressWarnings("ArrayRecordComponent")
  record Stored(List<byte[]> digests, long edgeSet, byte[] edgesDigest) {}

  static Argument array(List<byte[]> digests) {
    return (place, statement, unused) -> statement.setObject(place, digests.toArray(byte[][]::new));
  }

  Stored add(Handle tx, CatalogContent content, Redactor redactor) {
    // Sorted, so that two nodes that add the same resources cannot deadlock.
    NavigableMap<byte[], ObjectNode> resources = new TreeMap<>(Arrays::compareUnsigned);
    for (JsonNode sent : content.resources()) {
      ObjectNode resource = normalised(sent);
      resources.put(keyring.digest(Json.write(resource)), resource);
    }
    List<byte[]> digests = List.copyOf(resources.keySet());
    tx.execute("SELECT pg_advisory_xact_lock_shared(" + SWEEP_LOCK + ")");
    tx.createQuery("SELECT digest FROM resource WHERE digest = ANY (:digests)")
        .bind("digests", array(digests))
        .mapTo(byte[].class)
        .forEach(resources::remove);
    if (!resources.isEmpty()) {
      insert(tx, resources, redactor);
    }
    ArrayNode edges = flatEdges(content.edges());
    byte[] edgesDigest = keyring.digest(Json.write(edges));
    return new Stored(digests, edgeSet(tx, edges, edgesDigest, redactor), edgesDigest);
  }

  private static ObjectNode normalised(JsonNode sent) {
    ObjectNode resource = Json.MAPPER.createObjectNode();
    resource.put("type", sent.path("type").asText()).put("title", sent.path("title").asText());
    resource.put("exported", sent.path("exported").asBoolean());
    resource.set("file", sent.get("file"));
    resource.set("line", sent.get("line"));
    ArrayNode tags = resource.putArray("tags");
    sent.path("tags").valueStream().map(JsonNode::asText).sorted().distinct().forEach(tags::add);
    JsonNode parameters = sent.path("parameters");
    return resource.set(
        "parameters", parameters.isObject() ? Hashes.sorted(parameters) : resource.objectNode());
  }

  /** Its hash is of the copy too, since an unkeyed hash would let a secret be guessed. */
  static Copy copy(ObjectNode resource, Redactor redactor) {
    Copy copy = Copy.of(resource, redactor);
    if (copy.differs()) {
      copy.hidden().put("hash", hash(Redactor.NONE.record(resource)));
    }
    copy.columns().put("hash", hash(copy.columns()));
    return copy;
  }

  private static String hash(JsonNode resource) {
    ArrayNode hashed = Json.MAPPER.createArrayNode();
    List.of("type", "title", "parameters").forEach(field -> hashed.add(resource.get(field)));
    return Copy.bytea(Hashes.stock(hashed));
  }

  private void insert(Handle tx, NavigableMap<byte[], ObjectNode> resources, Redactor redactor) {
    ArrayNode rows = Json.MAPPER.createArrayNode();
    resources.forEach(
        (digest, original) ->
            rows.add(copy(original, redactor).row(keyring).put("digest", Copy.bytea(digest))));
    tx.createUpdate(
            """
            INSERT INTO resource
              (digest, hash, type, title, exported, tags, file, line, parameters, unredacted)
            SELECT digest, hash, type, title, exported, tags, file, line, parameters, unredacted
            FROM jsonb_populate_recordset(CAST(NULL AS resource), CAST(:rows AS jsonb))
            ON CONFLICT DO NOTHING
            """)
        .bind("rows", rows.toString())
        .execute();
  }

  private static ArrayNode flatEdges(ArrayNode edges) {
    SortedSet<String[]> distinct = new TreeSet<>(Arrays::compare);
    for (JsonNode edge : edges) {
      distinct.add(
          new String[] {
            edge.path("source").path("type").asText(),
            edge.path("source").path("title").asText(),
            edge.path("target").path("type").asText(),
            edge.path("target").path("title").asText(),
            edge.path("relationship").asText()
          });
    }
    ArrayNode flat = edges.arrayNode();
    for (String[] edge : distinct) {
      flat.addObject()
          .put("source_type", edge[0])
          .put("source_title", edge[1])
          .put("target_type", edge[2])
          .put("target_title", edge[3])
          .put("relationship", edge[4]);
    }
    return flat;
  }

  private long edgeSet(Handle tx, ArrayNode edges, byte[] digest, Redactor redactor) {
    return findEdgeSet(tx, digest)
        .orElseGet(
            () -> {
              Copy copy = Copy.of(edges.objectNode().set("edges", edges), redactor);
              tx.createUpdate(
                      """
                  INSERT INTO edge_set (digest, edges, unredacted)
                  VALUES (:digest, CAST(:edges AS jsonb), :unredacted) ON CONFLICT DO NOTHING
                  """)
                  .bind("digest", digest)
                  .bind("edges", copy.columns().path("edges").toString())
                  .bind("unredacted", copy.unredacted(keyring))
                  .execute();
              return findEdgeSet(tx, digest).orElseThrow();
            });
  }

  private static Optional<Long> findEdgeSet(Handle tx, byte[] digest) {
    return tx.createQuery("SELECT id FROM edge_set WHERE digest = :digest")
        .bind("digest", digest)
        .mapTo(long.class)
        .findOne();
  }
}
