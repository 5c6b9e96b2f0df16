package flyloft.ca.cadir;

import flyloft.audit.Actor;
import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Authority;
import flyloft.ca.authority.Chain;
import flyloft.ca.authority.ChainInstaller;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Requests;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.store.CrlStore;
import flyloft.ca.store.ImportStore;
import flyloft.ca.store.InfraStore;
import flyloft.ca.store.ListingStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.ca.x509.Status;
import flyloft.http.Problem;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a stock cadir in, whole or not at all. No one of its files is complete, so the record is
 * the union of inventory, certificates and CRL. If the space already has this CA, as after a spell
 * on a stock server, what the database lacks is added, and what was cleaned there is dropped.
 */
public final class CadirImport {
  private static final Logger LOG = LoggerFactory.getLogger(CadirImport.class);
  private static final int BATCH = 1000;

  /** How many certificates and requests were new to the database. */
  public record Summary(int certificates, int requests) {}

  private final Handle db;
  private final Cadir cadir;
  private final Space space;
  private final Map<String, Issued> known = new HashMap<>();
  private final Map<String, Path> files = new HashMap<>();

  private CadirImport(Handle db, Cadir cadir, Space space) {
    this.db = db;
    this.cadir = cadir;
    this.space = space;
    for (Authority authority : space.chain()) {
      ListingStore.inventory(db, authority.name()).forEach(it -> known.put(id(it), it));
    }
  }

  /** Inside {@link Authorities#change}. */
  public static Summary run(
      Handle db,
      Actor actor,
      Authorities authorities,
      Requests requests,
      Cadir cadir,
      String spaceName) {
    if (!cadir.missing().isEmpty()) {
      throw Problem.invalid("The CA in " + cadir.directory() + " lacks " + cadir.missing());
    }
    Chain chain = chain(cadir);
    Space space = new ChainInstaller(authorities, db, spaceName, chain).install();
    CadirImport job = new CadirImport(db, cadir, space);
    int certificates = job.certificates();
    job.dropCleaned(chain.crlOf(chain.signing()).orElseThrow());
    job.inventory();
    job.infraNodes();
    BigInteger next = Inventory.parseSerial(Cadir.read(cadir.serial()), cadir.serial().toString());
    ImportStore.continueSerials(db, space.issuer().name(), next);
    int pending = job.requests(requests);
    space.audited(
        db,
        actor,
        "ca.import",
        Map.of(
            "from",
            cadir.directory().toAbsolutePath().toString(),
            "certificates",
            certificates,
            "requests",
            pending));
    return new Summary(certificates, pending);
  }

  /** Reads only the CA's own certificates, keys and CRLs. */
  public static Chain chain(Cadir cadir) {
    List<PrivateKey> keys = new ArrayList<>(List.of(key(cadir.key())));
    if (Files.exists(cadir.rootKey())) {
      keys.add(key(cadir.rootKey()));
    }
    Chain chain =
        Chain.of(
            Cadir.read(cadir.bundle()),
            cadir.bundle().toString(),
            keys,
            Pem.crls(Cadir.read(cadir.crls()), cadir.crls().toString()));
    if (chain.crlOf(chain.signing()).isEmpty()) {
      throw Problem.invalid(cadir.crls() + " holds no CRL of " + chain.signing().getSubject());
    }
    return chain;
  }

  private static PrivateKey key(Path file) {
    return Keys.parse(Cadir.read(file), file.toString());
  }

  private static String id(Issued issued) {
    return issued.issuer() + " " + issued.serial();
  }

  private int certificates() {
    int added = 0;
    List<ImportStore.Entry> batch = new ArrayList<>();
    for (Path file : Cadir.pemFiles(cadir.signed())) {
      X509CertificateHolder certificate =
          Pem.certificates(Cadir.read(file), file.toString()).get(0);
      String name = Cadir.nameOf(file);
      Issued issued =
          Issued.of(issuerOf(certificate, file).name(), space.name(), name, certificate);
      if (isNew(issued, file)) {
        String status =
            Der.untrusted(file + " has a damaged extension", () -> Status.of(name, certificate));
        batch.add(new ImportStore.Entry(issued, Der.of(certificate), status));
        added++;
      }
      if (batch.size() == BATCH) {
        ImportStore.serve(db, batch);
        batch.clear();
      }
    }
    ImportStore.serve(db, batch);
    return added;
  }

  /**
   * Cleaning revokes and deletes. A file that is only absent proves nothing, as the cadir may be
   * older than the certificate, or a copy without its signed directory.
   */
  private void dropCleaned(X509CRLHolder crl) {
    if (!Files.isDirectory(cadir.signed())) {
      return;
    }
    Set<String> present = files.values().stream().map(Cadir::nameOf).collect(Collectors.toSet());
    Set<BigInteger> revoked =
        Revocation.in(crl).stream().map(Revocation::serial).collect(Collectors.toSet());
    List<String> cleaned = new ArrayList<>();
    ListingStore.eachServed(
        db,
        space.name(),
        served -> {
          if (!present.contains(served.name())) {
            X509CertificateHolder certificate = Der.certificate(served.der());
            if (certificate.getIssuer().equals(crl.getIssuer())
                && revoked.contains(certificate.getSerialNumber())) {
              cleaned.add(served.name());
            }
          }
        });
    cleaned.forEach(name -> CertificateStore.stopServing(db, space.name(), name));
  }

  private Authority issuerOf(X509CertificateHolder certificate, Path file) {
    return space.chain().stream()
        .filter(authority -> authority.certificate().getSubject().equals(certificate.getIssuer()))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.invalid(
                    "%s is from another CA, %s: move it away"
                        .formatted(file, certificate.getIssuer())));
  }

  private boolean isNew(Issued issued, Path file) {
    Path twin = files.put(id(issued), file);
    Issued earlier = known.get(id(issued));
    if (twin != null || (earlier != null && !earlier.name().equals(issued.name()))) {
      throw Problem.invalid(
          "%s has the same serial, %d, as %s. Enrol one of them again, or move its file away"
              .formatted(file, issued.serial(), earlier == null ? twin : earlier.name()));
    }
    return earlier == null;
  }

  private void inventory() {
    // The CAs' own lines are there too, with serials that their parents gave.
    Set<String> authorities =
        space.chain().stream()
            .map(it -> Certificates.name(it.certificate()))
            .collect(Collectors.toSet());
    String source = cadir.inventory().toString();
    List<Issued> lines =
        Inventory.parse(Cadir.read(cadir.inventory()), source, space.issuer().name(), space.name())
            .stream()
            .filter(line -> !authorities.contains(line.name()))
            // Of a serial given twice the longer life counts, or it would leave the CRL too soon.
            .sorted(Comparator.comparing(Issued::notAfter).reversed())
            .toList();
    for (Issued line : lines) {
      String holder =
          Optional.ofNullable(files.get(id(line)))
              .map(Cadir::nameOf)
              .orElseGet(() -> known.computeIfAbsent(id(line), unused -> line).name());
      if (!holder.equals(line.name())) {
        LOG.warn(
            "{} gives serial {} to {}, but {} keeps it",
            source,
            line.serial(),
            line.name(),
            holder);
      }
    }
    CertificateStore.remember(db, lines);
  }

  private void infraNodes() {
    if (space.name().equals(Space.AGENTS) && Files.exists(cadir.infraInventory())) {
      for (String line : Cadir.read(cadir.infraInventory()).lines().map(String::strip).toList()) {
        if (line.matches("[\\w.-]+")) {
          InfraStore.add(db, line);
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          throw Problem.invalid(cadir.infraInventory() + " must hold one certname on each line");
        }
      }
      CrlStore.markInfraStale(db);
    }
  }

  private int requests(Requests requests) {
    int added = 0;
    for (Path file : Cadir.pemFiles(cadir.requests())) {
      String name = Cadir.nameOf(file);
      Csr csr = Csr.parse(Cadir.read(file), file.toString());
      CertificateStore.Standing standing = CertificateStore.standing(db, space.name(), name);
      boolean signedSince =
          standing.certificate().isPresent()
              && !Files.exists(cadir.signed().resolve(name + ".pem"));
      if (!standing.requested() && !signedSince) {
        requests.put(db, space.name(), name, csr);
        added++;
      }
    }
    return added;
  }
}
