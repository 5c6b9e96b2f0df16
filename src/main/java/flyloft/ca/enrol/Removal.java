package flyloft.ca.enrol;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Events.Event;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.ListingStore.StatusRow;
import flyloft.ca.store.RequestStore;
import flyloft.ca.store.RevocationStore;
import flyloft.db.Database;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Revokes and deletes. Each call returns what was known of the name before it.
 *
 * @param afterRevoking lets this server act on a revocation before it is acknowledged
 * @param afterCleaning is part of each {@link #change} that removes a certificate
 */
public record Removal(
    Database database, Events events, Runnable afterRevoking, Consumer<Ledger> afterCleaning) {
  private record Outcome(Standing before, Standing after, boolean revoked) {}

  /** Takes every live serial of the name, renewed and deleted ones too. */
  public Standing revoke(Actor actor, Space space, String name) {
    return change(actor, space, name, Ledger::revoke);
  }

  /** Revokes, and removes the certificate in the same transaction. A request stays. */
  public Standing clean(Actor actor, Space space, String name) {
    return change(
        actor,
        space,
        name,
        ledger -> {
          ledger.revoke();
          ledger.dropCertificate();
        });
  }

  /** Removes the certificate and the request, and revokes nothing. */
  public Standing delete(Actor actor, Space space, String name) {
    return change(
        actor,
        space,
        name,
        ledger -> {
          ledger.dropRequest();
          ledger.dropCertificate();
        });
  }

  /** Does the work in one transaction, under the name's lock. */
  public Standing change(Actor actor, Space space, String name, Consumer<Ledger> work) {
    Outcome outcome =
        database.transaction(
            db -> {
              Ledger ledger = Ledger.lock(db, actor, space, name);
              int revoked = RevocationStore.countRevoked(db, space.name(), name);
              work.accept(ledger);
              Standing after = CertificateStore.standing(db, space.name(), name);
              if (ledger.standing().certificate().isPresent() && after.certificate().isEmpty()) {
                afterCleaning.accept(ledger);
              }
              return new Outcome(
                  ledger.standing(),
                  after,
                  RevocationStore.countRevoked(db, space.name(), name) > revoked);
            });
    if (outcome.revoked) {
      events.record(Event.REVOKED, space.name(), name, Events.by(actor));
    } else if (!outcome.after.equals(outcome.before)) {
      events.record(Event.DELETED, space.name(), name, Events.by(actor));
    }
    // Also if another server has just revoked it, and this one has not heard yet.
    if (outcome.before.everIssued()) {
      afterRevoking.run();
    }
    return outcome.before;
  }

  /** Removes a certificate that was listed, unless its name has had a new one since. */
  public boolean deleteIfUnchanged(Actor actor, Space space, StatusRow listed) {
    return database.transaction(
        db -> {
          Ledger ledger = Ledger.lock(db, actor, space, listed.name());
          boolean unchanged =
              ListingStore.status(db, space.name(), listed.name())
                  .filter(now -> Arrays.equals(now.json(), listed.json()))
                  .isPresent();
          if (unchanged) {
            ledger.dropCertificate();
          }
          return unchanged;
        });
  }

  /** Empties the queue of pending requests. Returns how many it held. */
  public int deleteRequests(Actor actor, Space space) {
    return database.transaction(
        db -> {
          int count = RequestStore.deleteAll(db, space.name());
          if (count > 0) {
            AuditStore.add(
                db, actor, "space.delete-requests", space.name(), Map.of("requests", count));
          }
          return count;
        });
  }
}
