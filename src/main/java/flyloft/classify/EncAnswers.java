package flyloft.classify;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.db.Versions;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks an ENC, and keeps each node's last good answer for all servers. */
public final class EncAnswers {
  private static final Logger LOG = LoggerFactory.getLogger(EncAnswers.class);

  private final Database database;
  private final NodeDocuments documents;
  private final boolean fallsBack;

  EncAnswers(Database database, Keyring keyring, boolean fallsBack) {
    this.database = database;
    this.fallsBack = fallsBack;
    documents = new NodeDocuments("enc-answers", database, keyring);
  }

  /** Refuses with 500 if there is neither an answer now nor a last good one. */
  Classification ask(Enc enc, Versions versions, String certname) {
    Optional<Classification> last = last(versions, certname);
    Classification answer;
    try {
      answer = EncAnswer.parse(enc.ask(certname));
    } catch (IOException | Problem failure) {
      Optional<Classification> good = last.filter(unused -> fallsBack);
      LOG.warn(
          "The ENC failed for {}{}: {}",
          certname,
          good.isPresent() ? ", so its last good answer is used" : "",
          failure.getMessage());
      return good.orElseThrow(
          () -> new Problem(500, "The ENC failed for " + certname + "; the server's log says why"));
    }
    if (!last.equals(Optional.of(answer))) {
      database.inTransaction(tx -> documents.put(tx, certname, answer.json()));
    }
    return answer;
  }

  Optional<Classification> last(Versions versions, String certname) {
    return documents.at(versions, certname).map(Classification::parse);
  }

  /** Until the ENC answers for the node again, the node gets no catalog. */
  public void forget(Actor actor, String certname) {
    database.inTransaction(
        tx -> {
          if (documents.findToChange(tx, certname).isEmpty()) {
            throw Problem.notFound("No answer of an ENC is kept for '%.255s'".formatted(certname));
          }
          documents.remove(tx, certname);
          AuditStore.add(tx, actor, "enc.forget", certname);
        });
  }
}
