package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** The statements on {@code node} and {@code stable_facts}. */
record NodeStore(Keyring keyring, Redactor redactor) {
  private static final String SET_FACTS =
      """
      facts_environment = :environment, facts_produced_at = :produced, facts_received_at = :now,
      stable_facts_digest = :stable, volatile_facts = CAST(:volatile AS json),
      volatile_facts_original = :original
      """;
  private static final String SET_CATALOG =
      """
      catalog_digest = :catalog, catalog_environment = :catalogEnvironment,
      catalog_version = :version, catalog_uuid = :uuid, catalog_code_id = :codeId,
      catalog_transaction_uuid = nullif(:transaction, ''), catalog_job_id = nullif(:job, ''),
      catalog_served_at = :now
      """;
  private static final String SAME_FACTS = " AND stable_facts_digest = :stable";
  private static final String SAME_CATALOG = " AND catalog_digest = :catalog";
  private static final String UPDATE_FACTS = update(SET_FACTS);
  private static final String UPDATE_CATALOG = update(SET_CATALOG);
  private static final String REFRESH_BOTH =
      update(SET_FACTS + "," + SET_CATALOG) + SAME_FACTS + SAME_CATALOG;

  private static String update(String assignments) {
    return "UPDATE node SET " + assignments + " WHERE certname = :certname";
  }

  void addIfNew(Handle db, String certname, Instant now) {
    db.createUpdate(
            "INSERT INTO node (certname, first_seen_at) VALUES (:certname, :now)"
                + " ON CONFLICT DO NOTHING")
        .bind("certname", certname)
        .bind("now", now)
        .execute();
  }

  /** All that a steady-state run writes. False, with nothing written, if anything else changed. */
  boolean refresh(Handle db, Facts facts, String environment, ServedCatalog catalog, Instant now) {
    Update update = statement(db, REFRESH_BOTH, facts.certname(), now);
    return bindCatalog(bindFacts(update, facts, environment), catalog).execute() == 1;
  }

  /** False, with nothing written, if a stable fact changed. */
  boolean refreshFacts(Handle db, Facts facts, String environment, Instant now) {
    Update update = statement(db, UPDATE_FACTS + SAME_FACTS, facts.certname(), now);
    return bindFacts(update, facts, environment).execute() == 1;
  }

  void replaceFacts(Handle tx, Facts facts, String environment, Instant now) {
    String certname = facts.certname();
    addIfNew(tx, certname, now);
    bindFacts(statement(tx, UPDATE_FACTS, certname, now), facts, environment).execute();
    ObjectNode stable = facts.stablePart();
    tx.createUpdate(
            """
            INSERT INTO stable_facts VALUES (:certname, CAST(:facts AS jsonb), :original)
            ON CONFLICT (certname) DO UPDATE SET facts = excluded.facts, original = excluded.original
            """)
        .bind("certname", certname)
        .bind("facts", redactor.copy(stable))
        .bind("original", keyring.seal(Json.write(stable), context(certname)))
        .execute();
  }

  /** False, with nothing written, if the node's stored catalog has other content. */
  boolean refreshCatalog(Handle db, String certname, ServedCatalog catalog, Instant now) {
    Update update = statement(db, UPDATE_CATALOG + SAME_CATALOG, certname, now);
    return bindCatalog(update, catalog).execute() == 1;
  }

  /** Also locks the node, until the catalog's content is written. */
  void replaceCatalog(Handle tx, String certname, ServedCatalog catalog, Instant now) {
    addIfNew(tx, certname, now);
    bindCatalog(statement(tx, UPDATE_CATALOG, certname, now), catalog).execute();
  }

  Optional<Facts> findFacts(Handle db, String certname) {
    String context = context(certname);
    return db.createQuery(
            """
            SELECT original, volatile_facts, volatile_facts_original, facts_produced_at
            FROM node JOIN stable_facts USING (certname) WHERE certname = :certname
            """)
        .bind("certname", certname)
        .map(
            (row, unused) -> {
              var values = (ObjectNode) Json.read(keyring.unseal(row.getBytes(1), context));
              var changing = new Redactor.Stored(row.getString(2), row.getBytes(3));
              values.setAll((ObjectNode) redactor.original(changing, context));
              return new Facts(
                  certname, values, row.getObject(4, OffsetDateTime.class).toInstant());
            })
        .findOne();
  }

  private static Update statement(Handle db, String sql, String certname, Instant now) {
    return db.createUpdate(sql).bind("certname", certname).bind("now", now);
  }

  private Update bindFacts(Update update, Facts facts, String environment) {
    Redactor.Stored changing =
        redactor.copyAndOriginal(facts.volatilePart(), context(facts.certname()));
    return update
        .bind("environment", environment)
        .bind("produced", facts.producedAt())
        .bind("stable", keyring.digest(Json.write(facts.stablePart())))
        .bind("volatile", changing.copy())
        .bind("original", changing.original());
  }

  private Update bindCatalog(Update update, ServedCatalog catalog) {
    return update
        .bind("catalog", catalog.digest())
        .bind("catalogEnvironment", catalog.summary().path("environment").textValue())
        .bind("version", redactor.text(catalog.summary().path("version").asText()))
        .bind("uuid", catalog.summary().path("catalog_uuid").textValue())
        .bind("codeId", catalog.summary().path("code_id").textValue())
        .bind("transaction", redactor.text(catalog.transactionUuid()))
        .bind("job", redactor.text(catalog.jobId()));
  }

  private static String context(String certname) {
    return "facts of " + certname;
  }
}
