package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.db.Versions;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.Submissions;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What operators say of each node, which a compile sees in {@code trusted.external}. */
public final class ExternalData {
  static final String TOPIC = "external-data";

  private static final int LARGEST = 256 << 10;

  private final Database database;
  private final Secrets secrets;
  private final NodeDocuments documents;

  ExternalData(Database database, Keyring keyring, Secrets secrets) {
    this.database = database;
    this.secrets = secrets;
    documents = new NodeDocuments(TOPIC, database, keyring);
  }

  /** With its secrets. Empty for a node that has none. */
  public ObjectNode of(String certname) {
    return at(new Versions(database), certname);
  }

  ObjectNode at(Versions versions, String certname) {
    return parse(documents.at(versions, certname));
  }

  /** For facts that are only stored, and that go to the spool while Postgres is away. */
  ObjectNode currentOrLastKnown(String certname) {
    try {
      return of(certname);
    } catch (Problem away) {
      return parse(documents.lastKnown(certname));
    }
  }

  private static ObjectNode parse(Optional<String> json) {
    return json.map(text -> Json.read(text.getBytes(UTF_8), ObjectNode.class))
        .orElseGet(Json.MAPPER::createObjectNode);
  }

  /** The data's keys replace those that {@code trusted_external_command} gave. */
  static ObjectNode addedTo(ObjectNode trusted, ObjectNode data) {
    if (data.isEmpty()) {
      return trusted;
    }
    ObjectNode external = trusted.objectNode();
    trusted.path("external").forEachEntry(external::set);
    ObjectNode copy = trusted.objectNode().setAll(trusted);
    return copy.set("external", external.setAll(data));
  }

  /** The nodes that have some, by name. */
  public List<String> certnames(String after, int limit) {
    return documents.certnames(after, limit);
  }

  /** An empty object removes it all. */
  public ObjectNode replace(Actor actor, String certname, ObjectNode data) {
    return edit(actor, certname, old -> data);
  }

  /** Each key of the delta replaces that of the data, or removes it if its value is null. */
  public ObjectNode merge(Actor actor, String certname, ObjectNode delta) {
    return edit(actor, certname, old -> Documents.merged(old, delta, 1));
  }

  private ObjectNode edit(Actor actor, String certname, UnaryOperator<ObjectNode> edit) {
    Submissions.certname(certname);
    return database.transaction(
        tx -> {
          ObjectNode old = parse(documents.findToChange(tx, certname));
          ObjectNode data = checked(edit.apply(old), old, secrets.current(tx).redactor());
          if (data.toString().equals(old.toString())) {
            return old;
          }
          if (data.isEmpty()) {
            documents.remove(tx, certname);
          } else {
            documents.put(tx, certname, data.toString());
          }
          List<String> keys =
              Stream.concat(old.propertyStream(), data.propertyStream())
                  .map(Map.Entry::getKey)
                  .distinct()
                  .filter(key -> !old.path(key).equals(data.path(key)))
                  .toList();
          AuditStore.add(tx, actor, "external.change", certname, Map.of("keys", keys));
          return data;
        });
  }

  private static ObjectNode checked(ObjectNode sent, JsonNode old, Redactor redactor) {
    Documents.check(sent, "External data", false);
    ObjectNode data = sent.objectNode();
    sent.forEachEntry(
        (key, value) ->
            data.set(
                key,
                Documents.unredacted(value, old.get(key), redactor, "'%.100s'".formatted(key))));
    if (Json.write(data).length > LARGEST) {
      throw Problem.invalid("A node's external data may total " + (LARGEST >> 10) + " KiB");
    }
    return data;
  }
}
