package flyloft.sandbox;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** A client's certificate and private key. */
public record Identity(X509Certificate certificate, PrivateKey key) {

  public static Identity read(Path certificateFile, Path keyFile) {
    try (PEMParser parser = new PEMParser(new StringReader(Outcome.read(keyFile)))) {
      Object pem = parser.readObject();
      PrivateKeyInfo key =
          pem instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : (PrivateKeyInfo) pem;
      return new Identity(
          certificates(Outcome.read(certificateFile)).get(0),
          new JcaPEMKeyConverter().getPrivateKey(key));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gets a certificate as an agent does. The CA must autosign the name. */
  public static Identity enrol(Caller anonymous, String certname, KeyPair keys) {
    String request = signingRequest(certname, keys);
    try (Connection ca = anonymous.connect()) {
      Call submit =
          Call.put("/puppet-ca/v1/certificate_request/" + certname, "text/plain", request);
      ca.send(submit.accepting("text/plain")).orThrow();
    }
    Call fetch = Call.get("/puppet-ca/v1/certificate/" + certname).accepting("text/plain");
    String certificate = anonymous.send(fetch).orThrow().text();
    return new Identity(certificates(certificate).get(0), keys.getPrivate());
  }

  public static KeyPair newRsaKeys(int bits) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(bits);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A CSR in PEM, for RSA keys. */
  public static String signingRequest(String certname, KeyPair keys) {
    StringWriter pem = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
      writer.writeObject(
          new JcaPKCS10CertificationRequestBuilder(
                  new X500Principal("CN=" + certname), keys.getPublic())
              .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a CSR for " + certname, e);
    }
    return pem.toString();
  }

  public static List<X509Certificate> certificates(String pem) {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8)))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (CertificateException e) {
      throw new IllegalArgumentException("not a certificate: " + pem, e);
    }
  }
}
