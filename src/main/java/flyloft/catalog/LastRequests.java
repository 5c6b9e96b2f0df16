package flyloft.catalog;

import flyloft.db.Database;
import flyloft.inventory.Facts;
import flyloft.secrets.Keyring;
import java.util.Optional;

/** How each node asks for its catalog. A compile notes it, so that a hit need not. */
public final class LastRequests {
  private final Database database;
  private final LastRequestStore store;

  public LastRequests(Database database, Keyring keyring) {
    this.database = database;
    store = new LastRequestStore(keyring);
  }

  void note(String certname, Asker asker) {
    database.run(db -> store.put(db, certname, asker));
  }

  /** The request that brought these facts, as they name its environment and its client. */
  Optional<Replay> of(Facts facts) {
    String client = facts.trusted().path("certname").asText("");
    return database
        .query(db -> store.find(db, facts.certname(), client))
        .map(asker -> new Replay(asker, facts, false));
  }
}
