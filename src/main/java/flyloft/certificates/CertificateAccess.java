package flyloft.certificates;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.CERTIFICATES_WRITE;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.ca.Administration;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Ledger;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Status;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes certificates for a caller. What is outside the caller's rule answers exactly as
 * what does not exist. A null space is the agents'.
 *
 * @param running empty on a server that does not run Flyloft's CA
 */
public record CertificateAccess(Settings settings, Optional<Administration> running) {
  public static final String SPACE = "A space other than the agents' puppet-ca.";

  public Administration administration() {
    return running.orElseThrow(
        () -> new Problem(409, "This server does not run Flyloft's CA: see docs/ca.md"));
  }

  /** The permission comes first, so that a refusal does not tell which spaces exist. */
  public Space space(Caller caller, Permission permission, @Nullable String name) {
    String wanted = Objects.requireNonNullElse(name, Space.AGENTS);
    caller.requireSome(permission, wanted);
    return administration().directory().space(wanted);
  }

  /** Those in which the caller has the permission, by name. */
  public List<Space> spaces(Caller caller, Permission permission) {
    return administration().directory().spaces().values().stream()
        .filter(space -> caller.hasSome(permission, space.name()))
        .toList();
  }

  private Database database() {
    return administration().ca().database();
  }

  /** {@code after} is a {@link CertificateSummary#sortKey}. */
  public List<CertificateSummary> list(
      Caller caller, CertificateFilter filter, String after, int limit) {
    String space = space(caller, CERTIFICATES_READ, filter.space()).name();
    NodeScope scope = caller.nodes(CERTIFICATES_READ, space);
    return database().query(db -> ScopedStore.list(db, scope, space, filter, after, limit));
  }

  /** The certificate, unless the name has none or the {@code request} is wanted. */
  public CertificateDetails show(
      Caller caller, @Nullable String spaceName, String name, boolean request) {
    String space = space(caller, CERTIFICATES_READ, spaceName).name();
    return details(caller.nodes(CERTIFICATES_READ, space), space, name, request);
  }

  private CertificateDetails details(NodeScope scope, String space, String name, boolean request) {
    return database()
        .query(
            db ->
                ScopedStore.find(db, scope, space, name, request)
                    .flatMap(found -> details(db, space, name, found)))
        .orElseThrow(() -> absent(request ? "request" : "certificate or request", name));
  }

  private Optional<CertificateDetails> details(
      Handle db, String space, String name, ScopedStore.Found found) {
    byte[] der = found.der();
    return der != null
        ? Optional.of(CertificateDetails.of(space, name, found.state(), der))
        : administration()
            .ca()
            .requests()
            .find(db, space, name)
            .map(pending -> CertificateDetails.of(space, name, pending.csr()));
  }

  /** With a {@code fingerprint}, it signs only the request that the caller has looked at. */
  public CertificateDetails sign(
      Caller caller,
      @Nullable String spaceName,
      String name,
      Optional<Duration> life,
      @Nullable String fingerprint) {
    Space space = space(caller, CERTIFICATES_WRITE, spaceName);
    WriteLimit limit = limit(caller, space, name);
    Problem absent = absent("request", name);
    BiConsumer<Handle, Csr> guard =
        (db, csr) -> {
          limit.checkName(db, absent);
          limit.checkRequest(db, csr, life);
          if (fingerprint != null
              && !fingerprint.strip().equalsIgnoreCase(Status.fingerprint(csr.der()))) {
            throw new Problem(409, "The request of " + name + " has another fingerprint");
          }
        };
    if (!database().query(limit::admits)
        || !administration().enrolment().sign(caller.actor(), space, name, life, guard)) {
      throw absent;
    }
    return details(NodeScope.ALL, space.name(), name, false);
  }

  public void revoke(Caller caller, @Nullable String space, String name) {
    change(caller, space, name, "certificate", Standing::everIssued, Ledger::revoke);
  }

  /** Removes the certificate and the request, and unless told otherwise revokes. */
  public void clean(Caller caller, @Nullable String space, String name, boolean revoke) {
    change(
        caller,
        space,
        name,
        "certificate or request",
        known -> known.everIssued() || known.requested(),
        ledger -> {
          if (revoke) {
            ledger.revoke();
          }
          ledger.dropCertificate();
          ledger.dropRequest();
        });
  }

  public void reject(Caller caller, @Nullable String space, String name) {
    change(caller, space, name, "request", Standing::requested, Ledger::dropRequest);
  }

  /**
   * Revokes an agent's certificates, and removes its certificate, request and registration. Call it
   * while the node is stored, as a rule needs that. Returns what was known of the name before, or
   * nothing without Flyloft's CA.
   */
  public Optional<Standing> decommission(Caller caller, String name) {
    return running
        .flatMap(ca -> ca.directory().findSpace(Space.AGENTS))
        .map(
            space ->
                change(caller, space.name(), name, "certificate", known -> true, Ledger::forget));
  }

  private Standing change(
      Caller caller,
      @Nullable String spaceName,
      String name,
      String what,
      Predicate<Standing> exists,
      Consumer<Ledger> work) {
    Space space = space(caller, CERTIFICATES_WRITE, spaceName);
    WriteLimit limit = limit(caller, space, name);
    return administration()
        .removal()
        .change(
            caller.actor(),
            space,
            name,
            ledger -> {
              if (!exists.test(ledger.standing())) {
                throw absent(what, name);
              }
              limit.checkName(ledger.db(), absent(what, name));
              work.accept(ledger);
            });
  }

  private WriteLimit limit(Caller caller, Space space, String name) {
    return new WriteLimit(
        caller.nodes(CERTIFICATES_WRITE, space.name()), name, this::isAllowListed);
  }

  private boolean isAllowListed(String name) {
    return settings.texts("puppetdb.allow").contains(name)
        || settings.texts("puppetdb.allow-read").contains(name)
        || settings.texts("secrets.compilers").contains(name)
        || settings.texts("deploy.allow").contains(name)
        || administration().terms().get().singlesOut(name);
  }

  private static Problem absent(String what, String name) {
    return Problem.notFound("There is no %s for %.300s".formatted(what, name));
  }
}
