package flyloft.catalog;

import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Writes {@code watched_input}: a copy of a few inputs, so that a sweep need open no catalog. */
record WatchStore(Keyring keyring) {
  private static final String CONTEXT = "watched input";

  /** The request's row must be locked. */
  void replace(Handle tx, long request, List<Input> inputs) {
    List<String> types = new ArrayList<>();
    for (Input input : inputs) {
      List<String> topics = Watch.of(input).topics();
      if (!topics.isEmpty()) {
        types.add(input.type());
        byte[] json = Json.write(input);
        tx.createUpdate(
                """
                INSERT INTO watched_input VALUES (:request, :type, :topics, :digest, :sealed)
                ON CONFLICT (request_id, type) DO UPDATE
                SET topics = excluded.topics, digest = excluded.digest, sealed = excluded.sealed
                WHERE watched_input.digest <> excluded.digest
                """)
            .bind("request", request)
            .bind("type", input.type())
            .bindArray("topics", String.class, topics)
            .bind("digest", keyring.digest(json))
            .bind("sealed", keyring.seal(Gzip.compress(json), CONTEXT))
            .execute();
      }
    }
    tx.createUpdate(
            "DELETE FROM watched_input WHERE request_id = :request AND type <> ALL (:types)")
        .bind("request", request)
        .bindArray("types", String.class, types)
        .execute();
  }

  Input open(byte[] row) {
    return Json.read(Gzip.expand(keyring.unseal(row, CONTEXT)), Input.class);
  }
}
