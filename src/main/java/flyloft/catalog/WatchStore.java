package flyloft.catalog;

import flyloft.code.CodeUse;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Writes {@code watched_input}: a copy of a few inputs, so that a sweep need open no catalog. */
record WatchStore(Keyring keyring) {
  private static final String CONTEXT = "watched input";

  /** The request's row must be locked. */
  void replace(Handle tx, long request, String certname, List<Input> inputs) {
    List<String> types = new ArrayList<>();
    for (Map.Entry<String, Input> part : parts(certname, inputs).entrySet()) {
      Input input = part.getValue();
      List<String> topics = Watch.of(input).topics();
      if (!topics.isEmpty()) {
        types.add(part.getKey());
        byte[] json = Json.write(input);
        tx.createUpdate(
                """
                INSERT INTO watched_input VALUES (:request, :type, :topics, :digest, :sealed)
                ON CONFLICT (request_id, type) DO UPDATE
                SET topics = excluded.topics, digest = excluded.digest, sealed = excluded.sealed
                WHERE watched_input.digest <> excluded.digest
                """)
            .bind("request", request)
            .bind("type", part.getKey())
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

  /** Without its own Hiera files, a node's code is that of its role, which is checked once. */
  private static Map<String, Input> parts(String certname, List<Input> inputs) {
    String host = certname.split("\\.", 2)[0];
    Map<String, Input> parts = new HashMap<>();
    for (Input input : inputs) {
      CodeUse code = input.code();
      if (code == null) {
        parts.put(input.type(), input);
      } else {
        parts.put(input.type(), new Input(input.type(), input.keys(), "", code.apartFrom(host)));
        parts.put(
            "own " + input.type(), new Input(input.type(), input.keys(), "", code.about(host)));
      }
    }
    return parts;
  }

  /** Empty if it has been removed since the row was listed. */
  Optional<Input> find(Handle db, long request, String type) {
    return db.select(
            "SELECT sealed FROM watched_input WHERE request_id = ? AND type = ?", request, type)
        .mapTo(byte[].class)
        .findOne()
        .map(this::open);
  }

  Input open(byte[] row) {
    return Json.read(Gzip.expand(keyring.unseal(row, CONTEXT)), Input.class);
  }
}
