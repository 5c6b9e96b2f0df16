package flyloft.bench;

import flyloft.ca.TestCadir;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Signer;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;

/**
 * The certificates that a CA holds before it is measured, a tenth of them revoked. Their signatures
 * are random bytes of the right length: neither CA checks them, and real ones would take an hour.
 */
final class Population {
  private static final int REVOKED_EVERY = 10;
  // Leaves room for the serials that the server gives between two additions.
  private static final int SERIAL_GAP = 100_000;

  private final TestCadir cadir = new TestCadir(new KeyType("rsa", 4096));
  private final Random random = new Random(1);
  private final X509CertificateHolder model;
  private int size;
  private long serial;

  Population(PublicKey agentKey) {
    List<Extension> extensions = List.of(Certificates.COMMENT);
    var key = SubjectPublicKeyInfo.getInstance(agentKey.getEncoded());
    model =
        cadir.signer.sign(
            BigInteger.ONE,
            new Signer.Draft(Names.subject("model"), key, extensions, Duration.ofDays(1825)));
  }

  /** Writes a cadir with the certificates that bring the number up to {@code total}. */
  Path growTo(int total, Path directory) {
    System.err.printf("Writing %d certificates%n", total - size);
    serial += SERIAL_GAP;
    for (; size < total; size++) {
      X509CertificateHolder certificate = filler("node%06d.fleet.test".formatted(size));
      cadir.add(directory, certificate);
      if (size % REVOKED_EVERY == 0) {
        cadir.revoke(certificate.getSerialNumber());
      }
    }
    return cadir.writeTo(directory);
  }

  private X509CertificateHolder filler(String name) {
    var builder =
        new X509v3CertificateBuilder(
            model.getIssuer(),
            BigInteger.valueOf(++serial),
            model.getNotBefore(),
            model.getNotAfter(),
            Names.subject(name),
            model.getSubjectPublicKeyInfo());
    return Der.trusted(
        () -> {
          for (Extension extension : Certificates.extensions(model)) {
            builder.addExtension(extension);
          }
          return builder
              .addExtension(AltNames.extension(List.of("DNS:" + name)))
              .build(new RandomSigner());
        });
  }

  private final class RandomSigner implements ContentSigner {
    @Override
    public AlgorithmIdentifier getAlgorithmIdentifier() {
      return model.getSignatureAlgorithm();
    }

    @Override
    public OutputStream getOutputStream() {
      return OutputStream.nullOutputStream();
    }

    @Override
    public byte[] getSignature() {
      byte[] signature = new byte[model.getSignature().length];
      random.nextBytes(signature);
      return signature;
    }
  }
}
