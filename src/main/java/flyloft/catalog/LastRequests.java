package flyloft.catalog;

import flyloft.db.Database;
import flyloft.inventory.Facts;
import flyloft.secrets.Keyring;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** How each node asks for its catalog, and what came of it. A compile notes it; a hit need not. */
final class LastRequests {
  /** The reasons for a miss that can come anew with every run. */
  private static final Set<String> RESTLESS =
      Set.of(
          Input.Type.VARIABLES.label,
          Input.Type.COMMANDS.label,
          Input.Type.QUERIES.label,
          Input.Type.PATHS.label,
          "no-cache");

  private final UpkeepSettings.Prewarm prewarm;
  private final Database database;
  private final LastRequestStore store;
  private final WatchStore watches;
  private final Supplier<Instant> clock;

  LastRequests(
      UpkeepSettings.Prewarm prewarm, Database database, Keyring keyring, Supplier<Instant> clock) {
    this.prewarm = prewarm;
    this.database = database;
    this.clock = clock;
    store = new LastRequestStore(keyring);
    watches = new WatchStore(keyring);
  }

  /** {@code reason} is why the request missed. */
  void note(String certname, Asker asker, Compilation done, String reason) {
    Optional<CachedCatalog> warmable =
        done.cacheable()
            .filter(unused -> prewarm.environments().matcher(asker.environment()).matches());
    boolean restless =
        RESTLESS.contains(reason) || !done.recording().findings().volatileReads().isEmpty();
    database.inTransaction(
        tx ->
            store
                .put(tx, certname, asker, clock.get(), warmable.isPresent(), restless)
                .ifPresent(
                    id ->
                        watches.replace(
                            tx,
                            id,
                            certname,
                            warmable.map(CachedCatalog::inputs).orElse(List.of()))));
  }

  /** From now on, a change is judged by this catalog's inputs. */
  void watch(long id, String certname, CachedCatalog catalog) {
    database.inTransaction(
        tx -> {
          if (LastRequestStore.lock(tx, id)) {
            watches.replace(tx, id, certname, catalog.inputs());
          }
        });
  }

  /** The request that brought these facts, as they name its environment and its client. */
  Optional<Replay> of(Facts facts) {
    String client = facts.trusted().path("certname").asText("");
    return database
        .query(db -> store.find(db, facts.certname(), client))
        .map(asker -> new Replay(asker, facts, false));
  }
}
