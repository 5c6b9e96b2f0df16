package flyloft.ca.authority;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.store.CrlStore;
import flyloft.ca.store.CrlStore.CrlRow;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.store.InfraStore;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CRLHolder;
import org.jdbi.v3.core.Handle;

/**
 * Builds a CRL when it is asked for, so that revoking costs the same however long the list is. One
 * server builds it, under a lock, and all serve those bytes, so its number never falls.
 */
public final class Crls {
  private static final Duration MONTH = Duration.ofDays(30);

  /** A space's CRLs, its signer's first. */
  public record CrlChain(String pem, List<X509CRLHolder> crls, Instant changedAt) {}

  private record Key(String space, Kind kind) {}

  private record Cached(List<Long> versions, CrlChain chain) {}

  private final Database database;
  private final Authorities authorities;
  private final Duration life;
  private final Map<Key, Cached> cache = new ConcurrentHashMap<>();

  public Crls(Database database, Authorities authorities, Duration life) {
    this.database = database;
    this.authorities = authorities;
    this.life = life;
  }

  /** Holds every revocation that was acknowledged before this call, by any server. */
  public CrlChain chain(String space, Kind kind) {
    Map<String, Long> all = database.query(ChangeStore::versions);
    List<Long> versions =
        List.of(
            all.getOrDefault(Authorities.TOPIC, 0L), all.getOrDefault(RevocationStore.TOPIC, 0L));
    Key key = new Key(space, kind);
    Cached cached = cache.get(key);
    if (cached == null || !cached.versions().equals(versions)) {
      CrlChain chain =
          database.transaction(db -> chain(db, authorities.lock(db).space(space), kind));
      cached = new Cached(versions, chain);
      cache.put(key, cached);
    }
    return cached.chain();
  }

  /** The caller holds {@link Authorities#lock}. */
  public CrlChain chain(Handle db, Space space, Kind kind) {
    StringBuilder pem = new StringBuilder();
    List<X509CRLHolder> crls = new ArrayList<>();
    Instant changedAt = space.changedAt();
    for (Authority authority :
        Stream.concat(space.issuers().stream(), space.chain().stream()).distinct().toList()) {
      Kind own = space.issuers().contains(authority) ? kind : Kind.FULL;
      for (CrlRow row : current(db, authority, own).stream().toList()) {
        pem.append(Pem.text(Pem.CRL, row.der()));
        crls.add(Der.crl(row.der()));
        changedAt = row.changedAt().isAfter(changedAt) ? row.changedAt() : changedAt;
      }
    }
    return new CrlChain(pem.toString(), crls, changedAt);
  }

  private Optional<CrlRow> current(Handle db, Authority authority, Kind kind) {
    String name = authority.name();
    Optional<CrlRow> stored = CrlStore.find(db, name, kind);
    if (authority.signer().isEmpty() || stored.filter(row -> !row.stale()).isPresent()) {
      return stored;
    }
    // Copying the last CRL's entries is several times cheaper than reading and encoding them again.
    Optional<CrlRow> base = stored.filter(row -> row.covers().isPresent());
    long covers = ChangeStore.versions(db).getOrDefault(RevocationStore.TOPIC, 0L);
    List<Revocation> added =
        RevocationStore.entries(db, name, kind, base.flatMap(CrlRow::covers).orElse(0L), covers);
    BigInteger number = CrlStore.nextNumber(db, name);
    X509CRLHolder crl =
        authority.requireSigner().crl(number, base.map(row -> Der.crl(row.der())), added, life);
    CrlStore.put(db, name, kind, Der.of(crl), number, covers);
    return CrlStore.find(db, name, kind);
  }

  /** How often {@link #renew} has to run. */
  public Duration renewalPeriod() {
    return Duration.ofMillis(Math.min(life.toMillis() / 10, Duration.ofHours(1).toMillis()));
  }

  /**
   * Drops expired entries, and has each CRL signed again once it is a month or half its life old,
   * so that a new agent always gets one with most of its life ahead. Returns how many entries went.
   */
  public int renew(Actor actor) {
    Instant due =
        Instant.now().plus(life).minusMillis(Math.min(life.toMillis() / 2, MONTH.toMillis()));
    return database.transaction(
        db -> {
          Directory directory = authorities.lock(db);
          List<String> dropped = RevocationStore.unlistExpired(db);
          Set<String> stale = new HashSet<>(dropped);
          for (String name : stale) {
            AuditStore.add(
                db,
                actor,
                "crl.prune",
                name,
                Map.of("entries", Collections.frequency(dropped, name)));
          }
          for (Authority authority : directory.authorities().values()) {
            if (authority.signer().isPresent() && endsBefore(db, authority, due)) {
              stale.add(authority.name());
            }
          }
          stale.forEach(name -> CrlStore.markStale(db, name));
          if (!stale.isEmpty()) {
            ChangeStore.publish(db, Authorities.TOPIC);
          }
          return dropped.size();
        });
  }

  private static boolean endsBefore(Handle db, Authority authority, Instant due) {
    return Stream.of(Kind.values())
        .flatMap(kind -> CrlStore.find(db, authority.name(), kind).stream())
        .filter(row -> !row.stale())
        .flatMap(row -> Certificates.expiry(Der.crl(row.der())).stream())
        .anyMatch(due::isAfter);
  }

  /** Has the infra CRL cover these names too. */
  public void addInfraNodes(Actor actor, List<String> names) {
    changeInfraNodes(
        db -> {
          for (String name : names) {
            if (InfraStore.add(db, Names.checkCertname(name))) {
              AuditStore.add(db, actor, "infra.add", name);
            }
          }
        });
  }

  public void removeInfraNode(Actor actor, String name) {
    changeInfraNodes(
        db -> {
          if (!InfraStore.remove(db, name)) {
            throw Problem.notFound(name + " is not an infrastructure node");
          }
          AuditStore.add(db, actor, "infra.delete", name);
        });
  }

  private void changeInfraNodes(Consumer<Handle> change) {
    authorities.change(
        (db, directory) -> {
          change.accept(db);
          CrlStore.markInfraStale(db);
          return directory;
        });
  }

  /** Takes entries off the CRL, so that their certificates are good again. Returns how many. */
  public int reinstate(Actor actor, String space, List<String> names, List<BigInteger> serials) {
    return authorities.change(
        (db, directory) -> {
          List<RevocationStore.Reinstated> all =
              RevocationStore.reinstate(db, directory.space(space).issuerNames(), names, serials);
          for (RevocationStore.Reinstated one : all) {
            AuditStore.add(
                db,
                actor,
                "certificate.reinstate",
                one.name(),
                Map.of("space", space, "serial", Certificates.hex(one.serial())));
          }
          all.stream()
              .map(RevocationStore.Reinstated::issuer)
              .distinct()
              .forEach(name -> CrlStore.markStale(db, name));
          return all.size();
        });
  }
}
