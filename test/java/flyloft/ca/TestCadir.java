package flyloft.ca;

import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.ca.x509.Signer;
import flyloft.ca.x509.Signer.Draft;
import flyloft.ca.x509.Status;
import flyloft.config.Settings;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.SavedSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;

/** A stock cadir with a root and an intermediate, whose root key is kept elsewhere. */
public final class TestCadir {
  static final Duration LIFE = Duration.ofDays(3650);
  static final List<Extension> CA_EXTENSIONS =
      List.of(
          Certificates.critical(Extension.basicConstraints, new BasicConstraints(true)),
          Certificates.critical(
              Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)));

  public final Signer signer;
  public final X509CertificateHolder intermediate;
  final Signer root;
  final X509CertificateHolder rootCertificate;
  private final StringBuilder inventory = new StringBuilder();
  private final List<Revocation> revoked = new ArrayList<>();
  private long lastSerial;

  public TestCadir(KeyType type) {
    PrivateKey rootKey = type.generate();
    PrivateKey key = type.generate();
    root = Signer.of(Names.subject("Test Root CA"), rootKey);
    rootCertificate = root.sign(BigInteger.ONE, caDraft("Test Root CA", rootKey));
    intermediate = root.sign(BigInteger.TWO, caDraft("Puppet CA: test", key));
    signer = Signer.of(intermediate, key);
    inventory.append(inventoryLine(intermediate));
  }

  private static Draft caDraft(String name, PrivateKey key) {
    return new Draft(Names.subject(name), Keys.publicOf(key), CA_EXTENSIONS, LIFE);
  }

  X509CertificateHolder sign(String name, long serial) {
    List<Extension> altNames = List.of(AltNames.extension(List.of("DNS:" + name)));
    Draft draft = new Draft(Names.subject(name), Keys.publicOf(Csrs.RSA_KEY), altNames, LIFE);
    return signer.sign(BigInteger.valueOf(serial), draft);
  }

  X509CertificateHolder issue(Path dir, String name) {
    X509CertificateHolder certificate = sign(name, lastSerial + 1);
    add(dir, certificate);
    return certificate;
  }

  public void add(Path dir, X509CertificateHolder certificate) {
    write(dir.resolve("signed/" + Certificates.name(certificate) + ".pem"), Pem.text(certificate));
    inventory.append(inventoryLine(certificate));
    lastSerial = Math.max(lastSerial, certificate.getSerialNumber().longValueExact());
  }

  public void revoke(BigInteger serial) {
    revoked.add(new Revocation(serial, Instant.now(), CRLReason.keyCompromise));
  }

  /** Puppet's settings for a cadir. */
  static Map<String, String> paths(Path dir) {
    Cadir cadir = Cadir.in(dir);
    Map<String, String> values = new HashMap<>();
    Map.of(
            "cadir", cadir.directory(),
            "cacert", cadir.bundle(),
            "cakey", cadir.key(),
            "cacrl", cadir.crls(),
            "serial", cadir.serial(),
            "cert_inventory", cadir.inventory(),
            "signeddir", cadir.signed(),
            "csrdir", cadir.requests())
        .forEach((name, path) -> values.put(name, path.toString()));
    return values;
  }

  /** Leaves the settings that a server with this cadir leaves for commands. */
  public static void announce(Settings settings, Path dir) {
    SavedSettings.write(settings, new PuppetSettings(paths(dir), Set.of(), Map.of(), Map.of(), ""));
  }

  private static String inventoryLine(X509CertificateHolder certificate) {
    return "0x%04X %s %s /CN=%s\n"
        .formatted(
            certificate.getSerialNumber(),
            Status.TIME.format(certificate.getNotBefore().toInstant()),
            Status.TIME.format(certificate.getNotAfter().toInstant()),
            Certificates.name(certificate));
  }

  String rootCrl(int number, BigInteger... serials) {
    List<Revocation> entries =
        Stream.of(serials).map(it -> new Revocation(it, Instant.now(), 1)).toList();
    return Pem.text(
        Pem.CRL, Der.of(root.crl(BigInteger.valueOf(number), Optional.empty(), entries, LIFE)));
  }

  /** Writes all but the certificates, which {@link #add} has written. */
  public Path writeTo(Path dir) {
    String crl =
        Pem.text(
            Pem.CRL,
            Der.of(
                signer.crl(BigInteger.valueOf(revoked.size()), Optional.empty(), revoked, LIFE)));
    write(dir.resolve("ca_crt.pem"), Pem.bundle(List.of(intermediate, rootCertificate)));
    write(dir.resolve("ca_key.pem"), Keys.pem(signer.key()));
    write(dir.resolve("ca_pub.pem"), Keys.publicPem(signer.key()));
    write(dir.resolve("ca_crl.pem"), crl + rootCrl(0));
    write(dir.resolve("serial"), "%04X".formatted(lastSerial + 1));
    write(dir.resolve("inventory.txt"), inventory.toString());
    write(dir.resolve("infra_inventory.txt"), "");
    return dir;
  }

  static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
