package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.ChangeStore;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Every statement on {@code node_group}. */
record GroupStore(Keyring keyring) {
  static final String TOPIC = "groups";

  /** The groups at one version. */
  record Stored(long version, GroupTree tree) {
    static final Stored NONE = new Stored(0, GroupTree.EMPTY);
  }

  private record Row(long version, List<Group> group) {}

  /** Writers take turns, as each checks the whole tree. Readers do not wait. */
  static void lock(Handle tx) {
    tx.execute("LOCK TABLE node_group IN EXCLUSIVE MODE");
  }

  /** Decrypts only the groups that have changed since {@code known}. */
  Stored read(Handle db, Stored known) {
    List<Row> rows =
        db.createQuery(
                """
                SELECT version, id, CASE WHEN revision > :known OR version < :known THEN sealed END AS sealed
                FROM change_version LEFT JOIN node_group ON true WHERE topic = :topic
                """)
            .bind("known", known.version)
            .bind("topic", TOPIC)
            .map(
                (row, unused) -> {
                  UUID id = row.getObject("id", UUID.class);
                  byte[] sealed = row.getBytes("sealed");
                  return new Row(
                      row.getLong("version"),
                      id == null
                          ? List.of()
                          : List.of(sealed == null ? known.tree.get(id) : unseal(id, sealed)));
                })
            .list();
    List<Group> groups = new ArrayList<>();
    rows.forEach(row -> groups.addAll(row.group));
    return rows.isEmpty()
        ? Stored.NONE
        : new Stored(rows.get(0).version, known.tree.replacedBy(groups));
  }

  void write(Handle tx, List<Group> changed, List<Group> removed) {
    long revision = ChangeStore.publish(tx, TOPIC);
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
