package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.ChangeStore;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Every statement on {@code node_group}. */
record GroupStore(Keyring keyring) {
  static final String TOPIC = "groups";

  /** The groups at one version, and the version at which each was written. */
  record Stored(long version, GroupTree tree, Map<UUID, Long> revisions) {
    static final Stored NONE = new Stored(0, GroupTree.EMPTY, Map.of());
  }

  /** Writers take turns, as each checks the whole tree. Readers do not wait. */
  static void lock(Handle tx) {
    tx.execute("LOCK TABLE node_group IN EXCLUSIVE MODE");
  }

  /** Decrypts only the groups that differ from {@code known}, which a restore makes older ones. */
  Stored read(Handle db, Stored known) {
    List<Map.Entry<UUID, Long>> seen = List.copyOf(known.revisions.entrySet());
    List<Group> groups = new ArrayList<>();
    Map<UUID, Long> revisions = new HashMap<>();
    long version =
        db.createQuery(
                """
                SELECT version, id, revision, CASE WHEN revision IS DISTINCT FROM seen THEN sealed END AS sealed
                FROM change_version LEFT JOIN (
                  node_group LEFT JOIN unnest(CAST(:ids AS uuid[]), :revisions) AS known (id, seen) USING (id)
                ) ON true
                WHERE topic = :topic
                """)
            .bindArray(
                "ids", String.class, seen.stream().map(it -> it.getKey().toString()).toList())
            .bindArray("revisions", Long.class, seen.stream().map(Map.Entry::getValue).toList())
            .bind("topic", TOPIC)
            .reduceResultSet(
                0L,
                (earlier, row, unused) -> {
                  UUID id = row.getObject("id", UUID.class);
                  if (id != null) {
                    byte[] sealed = row.getBytes("sealed");
                    groups.add(sealed == null ? known.tree.get(id) : unseal(id, sealed));
                    revisions.put(id, row.getLong("revision"));
                  }
                  return row.getLong("version");
                });
    return new Stored(version, known.tree.replacedBy(groups), revisions);
  }

  void write(Handle tx, List<Group> changed, List<Group> removed) {
    long revision = ChangeStore.publishUnique(tx, TOPIC);
    PreparedBatch batch =
        tx.prepareBatch(
            """
            INSERT INTO node_group VALUES (?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, sealed = excluded.sealed
            """);
    changed.forEach(group -> batch.add(group.id(), revision, seal(group)));
    batch.execute();
    removed.forEach(group -> tx.execute("DELETE FROM node_group WHERE id = ?", group.id()));
  }

  private byte[] seal(Group group) {
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("name", group.name())
            .put("description", group.description())
            .put("parent", group.parent().toString())
            .put("environment", group.environment())
            .put("environment_trumps", group.environmentTrumps())
            .put("serial_number", group.serialNumber())
            .put("last_edited", group.lastEdited().toString())
            .putPOJO("pins", group.pins());
    json.set("rule", group.rule());
    json.set("classes", group.content().classes());
    json.set("config_data", group.content().configData());
    json.set("variables", group.content().variables());
    return keyring.seal(Json.write(json), context(group.id()));
  }

  private Group unseal(UUID id, byte[] sealed) {
    JsonNode json = Json.read(keyring.unseal(sealed, context(id)));
    return new Group(
        id,
        json.path("name").asText(),
        json.path("description").asText(),
        UUID.fromString(json.path("parent").asText()),
        json.path("environment").textValue(),
        json.path("environment_trumps").asBoolean(),
        json.hasNonNull("rule") ? json.get("rule") : null,
        json.path("pins").valueStream().map(JsonNode::asText).toList(),
        new Content(
            json.withObjectProperty("classes"),
            json.withObjectProperty("config_data"),
            json.withObjectProperty("variables")),
        json.path("serial_number").asLong(),
        Instant.parse(json.path("last_edited").asText()));
  }

  private static String context(UUID id) {
    return "node group " + id;
  }
}
