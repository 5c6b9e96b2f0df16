package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import flyloft.secrets.Secrets;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;

/**
 * Stores one node under other names too: the rows that a run reads or writes when nothing has
 * changed. Those that only queries read, one for each fact and resource, are left out.
 */
public final class NodeCopier {
  private final Keyring keyring;
  private final FactStore store;
  private final Facts original;
  private final String columns;

  public NodeCopier(
      Handle db, Keyring keyring, Secrets secrets, InventorySettings settings, String certname) {
    this.keyring = keyring;
    store = new FactStore(keyring, secrets, settings.volatileFacts());
    original = store.find(db, certname).orElseThrow();
    columns =
        db.createQuery(
                """
                SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
                WHERE attrelid = CAST('node' AS regclass) AND attnum > 0 AND NOT attisdropped
                  AND attname NOT IN ('id', 'certname', 'stable_facts_digest')
                """)
            .mapTo(String.class)
            .one();
  }

  public Facts original() {
    return original;
  }

  /** Returns the new node's facts. */
  public Facts copy(Handle db, UnaryOperator<String> rename) {
    Facts facts =
        new Facts(
            rename.apply(original.certname()),
            renamed(original.values(), rename),
            renamed(original.trusted(), rename),
            original.receivedAt());
    FactStore.Parts parts = store.split(facts.toCommand("production", "benchmark"));
    db.createUpdate(
            """
            WITH added AS (
              INSERT INTO node (certname, stable_facts_digest, <columns>)
              SELECT :certname, :digest, <columns> FROM node WHERE certname = :original
              RETURNING id),
            stable AS (INSERT INTO stable_facts SELECT id, :stable FROM added)
            INSERT INTO volatile_facts SELECT id, CAST(:volatile AS jsonb), :sealed FROM added
            """)
        .define("columns", columns)
        .bind("original", original.certname())
        .bind("certname", facts.certname())
        .bind("digest", parts.stableDigest())
        .bind("stable", seal(parts.stable(), facts))
        .bind("volatile", parts.changing().toString())
        .bind("sealed", seal(parts.changing(), facts))
        .execute();
    return facts;
  }

  private byte[] seal(ObjectNode part, Facts facts) {
    return keyring.seal(Gzip.compress(Json.write(part)), "facts of " + facts.certname());
  }

  private static ObjectNode renamed(ObjectNode json, UnaryOperator<String> rename) {
    return (ObjectNode) Json.read(rename.apply(json.toString()).getBytes(UTF_8));
  }
}
