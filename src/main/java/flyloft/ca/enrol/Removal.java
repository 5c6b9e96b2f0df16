package flyloft.ca.enrol;

import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Events.Event;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.ListingStore.StatusRow;
import flyloft.ca.store.Locks;
import flyloft.ca.store.RevocationStore;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Revokes and deletes. Each call returns what was known of the name before it.
 *
 * @param afterRevoking lets this server act on a revocation before it is acknowledged
 */
public record Removal(Database database, Events events, Runnable afterRevoking) {
  /** Takes every live serial of the name, renewed and deleted ones too. */
  public Standing revoke(Space space, String name, String actor) {
    return revoke(space, name, actor, ledger -> {});
  }

  /** Revokes, and removes the certificate in the same transaction. A request stays. */
  public Standing clean(Space space, String name, String actor) {
    return revoke(
        space,
        name,
        actor,
        ledger -> CertificateStore.stopServing(ledger.db(), space.name(), name));
  }

  private Standing revoke(Space space, String name, String actor, Consumer<Ledger> also) {
    Standing before =
        database.transaction(
            db -> {
              Ledger ledger = Ledger.lock(db, space, name);
              if (ledger.standing().everIssued()) {
                long version = ChangeStore.publish(db, RevocationStore.TOPIC);
                RevocationStore.revokeName(db, space.name(), name, version);
                also.accept(ledger);
              }
              return ledger.standing();
            });
    if (before.everIssued()) {
      events.record(Event.REVOKED, space.name(), name, "by " + actor);
      afterRevoking.run();
    }
    return before;
  }

  /** Removes a certificate that was listed, unless its name has had a new one since. */
  public boolean deleteIfUnchanged(Space space, StatusRow listed) {
    return database.transaction(
        db -> {
          Locks.name(db, space.name(), listed.name());
          return ListingStore.status(db, space.name(), listed.name())
                  .filter(now -> Arrays.equals(now.json(), listed.json()))
                  .isPresent()
              && CertificateStore.stopServing(db, space.name(), listed.name());
        });
  }

  /** Removes the certificate and the request, and revokes nothing. */
  public Standing delete(Space space, String name, String actor) {
    Standing before =
        database.transaction(
            db -> {
              Ledger ledger = Ledger.lock(db, space, name);
              ledger.dropRequest();
              CertificateStore.stopServing(db, space.name(), name);
              return ledger.standing();
            });
    if (before.certificate().isPresent() || before.requested()) {
      events.record(Event.DELETED, space.name(), name, "by " + actor);
    }
    return before;
  }
}
