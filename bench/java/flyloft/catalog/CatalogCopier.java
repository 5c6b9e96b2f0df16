package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.inventory.Facts;
import flyloft.secrets.Keyring;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;

/** Caches one node's real catalog for other nodes too, with their names in body and trace. */
public final class CatalogCopier {
  private static final String FORMAT = "application/vnd.puppet.rich+json";

  private final CachedCatalogStore store;
  private final ObjectNode serverFacts;
  private final CachedCatalog original;
  private final String inputs;
  private final String body;

  /** The node must have just had its catalog compiled, from these facts. */
  public CatalogCopier(Handle db, Keyring keyring, Facts facts, ObjectNode serverFacts) {
    this.serverFacts = serverFacts;
    store = new CachedCatalogStore(keyring);
    original = store.find(db, facts.certname(), question(facts)).get(0);
    inputs = new String(Json.write(original.inputs()), UTF_8);
    body = new String(original.body().content(), UTF_8);
    for (Input input : original.inputs()) {
      if (!digest(input, facts).equals(input.digest())) {
        throw new IllegalStateException("the server digests '" + input.type() + "' differently");
      }
    }
  }

  /** {@code rename} turns the original's name into that of the node whose facts these are. */
  public void copy(Handle db, Facts facts, UnaryOperator<String> rename) {
    List<Input> own = new ArrayList<>();
    for (var json : Json.read(rename.apply(inputs).getBytes(UTF_8))) {
      ObjectNode renamed = (ObjectNode) json;
      renamed.put("digest", digest(Json.MAPPER.convertValue(renamed, Input.class), facts));
      own.add(Json.MAPPER.convertValue(renamed, Input.class));
    }
    CachedCatalog copy =
        new CachedCatalog(
            own,
            original.contentType(),
            original.summary(),
            original.stored(),
            PackedCatalog.of(rename.apply(body).getBytes(UTF_8)),
            original.expiresAt());
    store.put(db, facts.certname(), question(facts), copy, Instant.now());
  }

  private String digest(Input input, Facts facts) {
    if (input.type().equals(Input.Type.TRUSTED.label)) {
      return World.trusted(new Client(facts.certname(), true, null, ""));
    }
    return input.type().equals(Input.Type.VARIABLES.label)
        ? new TopScope(facts.values(), serverFacts).digest(input.keys())
        : input.digest();
  }

  private String question(Facts facts) {
    return Fingerprint.of(facts.certname(), "production", FORMAT, "");
  }
}
