package flyloft.ca.server;

import flyloft.audit.Actor;
import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.enrol.Ledger;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.PuppetOids;
import flyloft.ca.x509.Signer.Draft;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.puppet.PuppetSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This server's own certificate, which it gives itself: whoever has the database and its key holds
 * the CA. It carries {@code pp_cli_auth}, since {@code puppetserver ca} presents it.
 *
 * @param extensions the space's profile, and those of {@code csr_attributes.yaml}
 */
public record ServerCertificate(
    Database database,
    Authorities authorities,
    PuppetSettings puppet,
    List<Extension> extensions,
    Duration life) {
  private static final Logger LOG = LoggerFactory.getLogger(ServerCertificate.class);
  private static final Map<String, Integer> CURVES =
      Map.of("prime256v1", 256, "secp384r1", 384, "secp521r1", 521);

  /** How long before its end the certificate is renewed. */
  public Duration margin() {
    return Duration.ofSeconds(Math.min(life.toSeconds() / 3, Duration.ofDays(90).toSeconds()));
  }

  /** Issues one if there is none, if it ends soon, or if it lacks what a server needs. */
  public X509CertificateHolder ensure() {
    Space space = authorities.current().space(Space.AGENTS);
    Optional<X509CertificateHolder> old = onDisk(space);
    if (old.filter(this::suffices).isPresent()) {
      return old.get();
    }
    String name = old.map(Certificates::name).orElse(puppet.get("certname"));
    var key =
        old.map(X509CertificateHolder::getSubjectPublicKeyInfo)
            .orElseGet(() -> Keys.publicOf(key()));
    Draft draft = new Draft(Names.subject(name), key, extensionsAfter(old, name), life);
    X509CertificateHolder issued =
        database.transaction(
            db -> {
              Ledger ledger = Ledger.lock(db, Actor.SYSTEM, space, name);
              old.ifPresent(certificate -> refuseRevoked(db, space, certificate));
              ledger.dropRequest();
              return ledger.issue(draft, old.isPresent() ? "renew" : "generate", Map.of());
            });
    ServerFiles.write(puppet.path("hostcert"), Pem.text(issued), "rw-r--r--");
    LOG.info("Issued this server's certificate, {}, until {}", name, Certificates.expiry(issued));
    return issued;
  }

  private Optional<X509CertificateHolder> onDisk(Space space) {
    Path file = puppet.path("hostcert");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    X509CertificateHolder certificate = Pem.certificates(Cadir.read(file), file.toString()).get(0);
    if (space.chain().stream()
        .noneMatch(it -> Certificates.issued(it.certificate(), certificate))) {
      throw Problem.invalid(
          "%s is from another CA than the database's. Check flyloft.database.url, or move the file away to get a new one"
              .formatted(file));
    }
    if (!Files.exists(puppet.path("hostprivkey"))) {
      throw Problem.invalid(
          "The key of %s is missing. Restore %s, or move the certificate away to get a new one"
              .formatted(file, puppet.path("hostprivkey")));
    }
    return Optional.of(certificate);
  }

  private boolean suffices(X509CertificateHolder certificate) {
    return Certificates.expiry(certificate).isAfter(Instant.now().plus(margin()))
        && certificate.getExtension(PuppetOids.CLI_AUTH) != null
        && AltNames.of(Certificates.extensions(certificate)).containsAll(configuredAltNames());
  }

  private void refuseRevoked(Handle db, Space space, X509CertificateHolder certificate) {
    if (RevocationStore.find(db, space.issuer().name(), certificate.getSerialNumber())
        .flatMap(RevocationStore.OnRecord::revocation)
        .isPresent()) {
      throw Problem.invalid(
          "This server's certificate was revoked. Move %s and its key away to get a new one"
              .formatted(puppet.path("hostcert")));
    }
  }

  private List<String> configuredAltNames() {
    return AltNames.parse(puppet.get("dns_alt_names"));
  }

  private List<Extension> extensionsAfter(Optional<X509CertificateHolder> old, String name) {
    List<Extension> all = new ArrayList<>(old.map(Certificates::extensions).orElse(List.of()));
    List<String> altNames = new ArrayList<>(AltNames.of(all));
    altNames.addAll(configuredAltNames().isEmpty() ? List.of("DNS:puppet") : configuredAltNames());
    altNames.add(AltNames.DNS + name);
    all.addAll(extensions);
    all.add(PuppetOids.extension(PuppetOids.CLI_AUTH, "true"));
    all.add(AltNames.extension(altNames));
    Map<ASN1ObjectIdentifier, Extension> latest = new LinkedHashMap<>();
    all.forEach(extension -> latest.put(extension.getExtnId(), extension));
    return List.copyOf(latest.values());
  }

  private PrivateKey key() {
    Path file = puppet.path("hostprivkey");
    if (!Files.exists(file)) {
      KeyType type =
          puppet.get("key_type").equals("ec")
              ? new KeyType("ec", CURVES.getOrDefault(puppet.get("named_curve"), 0))
              : new KeyType("rsa", Integer.parseInt(puppet.get("keylength")));
      ServerFiles.write(file, Keys.pem(type.generate()), "rw-r-----");
    }
    PrivateKey key = Keys.parse(Cadir.read(file), file.toString());
    ServerFiles.write(puppet.path("hostpubkey"), Keys.publicPem(key), "rw-r--r--");
    return key;
  }
}
