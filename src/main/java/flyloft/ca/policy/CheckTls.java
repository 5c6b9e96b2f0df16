package flyloft.ca.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;

/** TLS for an outside check. */
final class CheckTls {
  private CheckTls() {}

  /**
   * @param caFile the CAs to trust in place of the JVM's
   * @param identity the PEM of a key and its certificates
   */
  static SSLSocketFactory sockets(Optional<Path> caFile, Optional<String> identity)
      throws IOException, GeneralSecurityException {
    KeyStore trusted = emptyStore();
    KeyStore own = emptyStore();
    char[] password = {};
    try {
      if (caFile.isPresent()) {
        String pem = new String(Files.readAllBytes(caFile.get()), UTF_8);
        for (Certificate authority : certificates(pem, caFile.get().toString())) {
          trusted.setCertificateEntry("ca" + trusted.size(), authority);
        }
      }
      if (identity.isPresent()) {
        String source = "The client-certificate secret";
        Certificate[] chain = certificates(identity.get(), source).toArray(Certificate[]::new);
        own.setKeyEntry("client", Keys.parse(identity.get(), source), password, chain);
      }
    } catch (Problem notTheRequestersFault) {
      throw new IOException(notTheRequestersFault.getMessage(), notTheRequestersFault);
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(caFile.isPresent() ? trusted : null);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(own, password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls.getSocketFactory();
  }

  private static List<Certificate> certificates(String pem, String source)
      throws GeneralSecurityException {
    List<Certificate> all = new ArrayList<>();
    for (X509CertificateHolder holder : Pem.certificates(pem, source)) {
      all.add(new JcaX509CertificateConverter().getCertificate(holder));
    }
    return all;
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
