package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.rules.Field;
import flyloft.rules.Rule;
import flyloft.rules.Subject;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements that read other features' tables, for filters and events. */
final class SourceStore {
  /** {@code id} is new when the request is replaced. */
  record Pending(long id, String space, String name, String status) {}

  private SourceStore() {}

  /** With only the stored facts that the rule reads. As SQL, the rule might scan every node's. */
  static Subject subject(Handle db, String certname, Rule rule) {
    List<String> names =
        rule.fields()
            .filter(field -> field.source() != Field.Source.NAME)
            .map(field -> field.isTrusted() ? "trusted" : field.keys().get(0).asText())
            .toList();
    String json =
        db.createQuery(
                """
                SELECT coalesce(jsonb_object_agg(name, coalesce(value,
                  (SELECT facts -> name FROM volatile_facts WHERE node_id = node.id))), '{}')
                FROM node JOIN fact ON node_id = node.id
                WHERE certname = :certname AND name = ANY (:names)
                """)
            .bind("certname", certname)
            .bindArray("names", String.class, names)
            .mapTo(String.class)
            .one();
    JsonNode facts = Json.read(json.getBytes(UTF_8));
    return new Subject(certname, facts, facts.path("trusted"));
  }

  static List<Pending> pending(Handle db) {
    return db.select("SELECT id, space, name, status FROM ca_request ORDER BY id")
        .map(
            (row, unused) ->
                new Pending(
                    row.getLong("id"),
                    row.getString("space"),
                    row.getString("name"),
                    row.getString("status")))
        .list();
  }

  /** Those that ended in the last day, and since the receiver was added. */
  static List<Long> endedJobs(Handle db, String receiver) {
    return db.select(
            """
            SELECT id FROM job, receiver
            WHERE receiver.name = ? AND ended_at > added_at AND ended_at > now() - interval '1 day'
            ORDER BY ended_at
            """,
            receiver)
        .mapTo(long.class)
        .list();
  }
}
