package flyloft.ca.enrol;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.authority.Space;
import flyloft.ca.store.RegistrationStore;
import flyloft.ca.store.RegistrationStore.Registration;
import flyloft.ca.x509.Names;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Names whose next request is signed at once. */
public record Registrations(Database database) {
  /** All or none. A name that is registered already gets the new end. */
  public void add(Actor actor, Space space, List<String> names, Duration life) {
    if (names.isEmpty()) {
      throw Problem.invalid("Give at least one name");
    }
    Instant end = Instant.now().plus(life).truncatedTo(ChronoUnit.MILLIS);
    List<String> checked = names.stream().map(Names::checkCertname).distinct().sorted().toList();
    Map<String, String> details = Map.of("space", space.name(), "expires_at", end.toString());
    database.inTransaction(
        db -> {
          for (String name : checked) {
            RegistrationStore.put(db, new Registration(space.name(), name, end));
            AuditStore.add(db, actor, "registration.create", name, details);
          }
        });
  }

  public void delete(Actor actor, Space space, String name) {
    if (!database.transaction(db -> Ledger.lock(db, actor, space, name).dropRegistration())) {
      throw Problem.notFound("%.300s is not registered".formatted(name));
    }
  }

  /** Removes those that have expired. */
  public void sweep() {
    database.inTransaction(
        db -> {
          for (Registration gone : RegistrationStore.sweep(db)) {
            AuditStore.add(
                db,
                Actor.SYSTEM,
                "registration.expire",
                gone.name(),
                Map.of("space", gone.space()));
          }
        });
  }
}
