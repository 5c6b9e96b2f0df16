package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The statements on {@code catalog}, {@code resource} and {@code catalog_resource}. */
record ResourceStore(Keyring keyring, Redactor redactor) {
  void replaceCatalog(Handle tx, String certname, byte[] content) {
    ObjectNode outline = (ObjectNode) Json.read(content);
    // Sorted, so that two nodes that add the same resources cannot deadlock.
    SortedMap<String, JsonNode> resources = new TreeMap<>();
    for (JsonNode resource : outline.path("resources")) {
      resources.put(HexFormat.of().formatHex(keyring.digest(Json.write(resource))), resource);
    }
    outline.remove("resources");
    String[] digests = resources.keySet().toArray(String[]::new);

    addResources(tx, resources, unknown(tx, digests));
    tx.createUpdate(
            """
            INSERT INTO catalog VALUES (:certname, CAST(:outline AS jsonb))
            ON CONFLICT (certname) DO UPDATE SET outline = excluded.outline
            WHERE catalog.outline <> excluded.outline
            """)
        .bind("certname", certname)
        .bind("outline", redactor.copy(outline))
        .execute();
    tx.createUpdate(
            """
            WITH wanted AS (SELECT decode(hex, 'hex') AS resource FROM unnest(:digests) AS hex),
            gone AS (
              DELETE FROM catalog_resource
              WHERE certname = :certname AND resource NOT IN (SELECT resource FROM wanted))
            INSERT INTO catalog_resource
            SELECT :certname, resource FROM (
              SELECT resource FROM wanted
              EXCEPT SELECT resource FROM catalog_resource WHERE certname = :certname) AS added
            """)
        .bind("certname", certname)
        .bindArray("digests", String.class, (Object[]) digests)
        .execute();
  }

  private static List<String> unknown(Handle tx, String[] digests) {
    return tx.createQuery(
            """
            SELECT hex FROM unnest(:digests) WITH ORDINALITY AS given (hex, place)
            WHERE NOT EXISTS (SELECT FROM resource WHERE digest = decode(hex, 'hex'))
            ORDER BY place
            """)
        .bindArray("digests", String.class, (Object[]) digests)
        .mapTo(String.class)
        .list();
  }

  private void addResources(Handle tx, Map<String, JsonNode> resources, List<String> digests) {
    try (PreparedBatch batch =
        tx.prepareBatch(
            """
            INSERT INTO resource VALUES (decode(:digest, 'hex'), CAST(:body AS jsonb), :original)
            ON CONFLICT DO NOTHING
            """)) {
      for (String digest : digests) {
        Redactor.Stored stored =
            store(resources.getOrDefault(digest, Json.MAPPER.nullNode()), digest);
        batch
            .bind("digest", digest)
            .bind("body", stored.copy())
            .bind("original", stored.original());
        batch.add();
      }
      batch.execute();
    }
  }

  // Only an exported resource can become the input of another compile.
  private Redactor.Stored store(JsonNode resource, String digest) {
    return resource.path("exported").asBoolean()
        ? redactor.copyAndOriginal(resource, "resource " + digest)
        : new Redactor.Stored(redactor.copy(resource), null);
  }
}
