package flyloft.catalog;

import flyloft.secrets.Keyring;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The statements that keep and find cached catalogs. */
record CachedCatalogStore(Keyring keyring) {
  private static final Logger LOG = LoggerFactory.getLogger(CachedCatalogStore.class);

  /** Enough for a deploy that is under way, and for rolling it back. */
  private static final int GENERATIONS_KEPT = 3;

  /** Newest first, expired ones too. */
  List<CachedCatalog> find(Handle db, String certname, String question) {
    return db
        .createQuery(
            """
            SELECT sealed FROM cached_catalog WHERE certname = :certname AND question = :question
            ORDER BY stored_at DESC
            """)
        .bind("certname", certname)
        .bind("question", question)
        .mapTo(byte[].class)
        .list()
        .stream()
        .flatMap(row -> open(row, certname, question))
        .toList();
  }

  /** The node's last one, whatever was asked. */
  Optional<CachedCatalog> newest(Handle db, String certname) {
    return db.createQuery(
            """
            SELECT question, sealed FROM cached_catalog WHERE certname = :certname
            ORDER BY stored_at DESC LIMIT 1
            """)
        .bind("certname", certname)
        .map((row, context) -> open(row.getBytes("sealed"), certname, row.getString("question")))
        .findOne()
        .flatMap(Stream::findFirst);
  }

  // A row that another version wrote, or that is damaged, costs one compile.
  private Stream<CachedCatalog> open(byte[] row, String certname, String question) {
    try {
      return Stream.of(CatalogBytes.read(keyring.unseal(row, context(certname, question))));
    } catch (IllegalStateException | UncheckedIOException e) {
      LOG.warn("Ignoring a cached catalog of {} that cannot be read", certname);
      return Stream.empty();
    }
  }

  void put(Handle db, String certname, String question, CachedCatalog catalog, Instant now) {
    db.createUpdate(
            """
            WITH dropped AS (
              DELETE FROM cached_catalog
              WHERE (certname, question, generation) IN (
                SELECT certname, question, generation FROM cached_catalog
                WHERE certname = :certname AND question = :question AND generation <> :generation
                ORDER BY stored_at DESC OFFSET :others))
            INSERT INTO cached_catalog
            VALUES (:certname, :question, :generation, :environment, :now, :expires, :sealed)
            ON CONFLICT (certname, question, generation) DO UPDATE SET
              stored_at = excluded.stored_at, expires_at = excluded.expires_at,
              sealed = excluded.sealed
            """)
        .bind("certname", certname)
        .bind("question", question)
        .bind("generation", catalog.generation())
        .bind("others", GENERATIONS_KEPT - 1)
        .bind("environment", catalog.environment())
        .bind("now", now)
        .bind("expires", Instant.ofEpochMilli(catalog.expiresAt()))
        .bind("sealed", keyring.seal(CatalogBytes.of(catalog), context(certname, question)))
        .execute();
  }

  void dropExpired(Handle db, Instant now) {
    db.createUpdate("DELETE FROM cached_catalog WHERE expires_at <= :now")
        .bind("now", now)
        .execute();
  }

  private static String context(String certname, String question) {
    return "cached catalog of " + certname + " for " + question;
  }
}
