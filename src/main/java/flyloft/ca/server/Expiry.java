package flyloft.ca.server;

import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Authority;
import flyloft.ca.authority.Crls;
import flyloft.ca.authority.Space;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.store.ListingStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Names;
import flyloft.db.Database;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.bouncycastle.cert.X509CRLHolder;

/** When things end. */
public record Expiry(Database database, Authorities authorities, Crls crls) {
  /** The kind is {@code authority}, {@code crl} or {@code certificate}. */
  public record Ending(String kind, String space, String name, Instant at) {}

  /** Every CA certificate and CRL in use, by common name. */
  public List<Ending> ofChains() {
    List<Ending> all = new ArrayList<>();
    authorities.current().spaces().values().forEach(space -> all.addAll(ofChain(space)));
    return all;
  }

  public List<Ending> ofChain(Space space) {
    List<Ending> all = new ArrayList<>();
    for (Authority authority : space.chain()) {
      var certificate = authority.certificate();
      all.add(
          new Ending(
              "authority",
              space.name(),
              Certificates.name(certificate),
              Certificates.expiry(certificate)));
    }
    for (X509CRLHolder crl : crls.chain(space.name(), Kind.FULL).crls()) {
      String issuer = Names.commonName(crl.getIssuer());
      Certificates.expiry(crl)
          .ifPresent(at -> all.add(new Ending("crl", space.name(), issuer, at)));
    }
    return all;
  }

  /** All that ends before then, or has ended, soonest first. Revoked certificates are left out. */
  public List<Ending> before(Instant limit) {
    List<Ending> all =
        new ArrayList<>(ofChains().stream().filter(it -> it.at().isBefore(limit)).toList());
    for (ListingStore.Expiring leaf : database.query(db -> ListingStore.expiring(db, limit))) {
      all.add(new Ending("certificate", leaf.space(), leaf.name(), leaf.notAfter()));
    }
    all.sort(Comparator.comparing(Ending::at));
    return all;
  }
}
