package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.query.NodeScope;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** A sandbox's cached catalogs in Postgres, opened with its key. */
public final class CachedRows implements AutoCloseable {
  private final Database database;
  private final CachedCatalogStore store;

  public CachedRows(Sandbox sandbox) throws IOException {
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    database = Database.visit(settings);
    store = new CachedCatalogStore(Keyring.open(settings, database));
  }

  public void clear() {
    database.inTransaction(tx -> CacheDropStore.drop(tx, NodeScope.ALL, null, null));
  }

  /** Rewrites the inputs of every row. It counts as a drop, so the servers read the rows again. */
  public void editInputs(Consumer<JsonNode> edit) {
    database.inTransaction(
        tx -> {
          CacheDropStore.drop(tx, NodeScope.ALL, "nobody", null);
          String questions = "SELECT DISTINCT certname, question FROM cached_catalog";
          for (Map<String, Object> row : tx.select(questions).mapToMap().list()) {
            rewrite(tx, (String) row.get("certname"), (String) row.get("question"), edit);
          }
        });
  }

  private void rewrite(Handle tx, String certname, String question, Consumer<JsonNode> edit) {
    List<CachedCatalog> newestFirst = store.find(tx, certname, question);
    tx.execute(
        "DELETE FROM cached_catalog WHERE certname = ? AND question = ?", certname, question);
    for (int age = newestFirst.size() - 1; age >= 0; age--) {
      JsonNode json = Json.MAPPER.valueToTree(newestFirst.get(age));
      edit.accept(json.path("inputs"));
      CachedCatalog edited = Json.read(Json.write(json), CachedCatalog.class);
      store.put(tx, certname, question, edited, Instant.now().minusSeconds(age));
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
