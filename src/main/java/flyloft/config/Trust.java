package flyloft.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** The CAs that vouch for a service that Flyloft calls: those in a file, or else the JVM's. */
public record Trust(String setting, Optional<Path> file) {
  public static Trust from(Settings settings, String block) {
    String setting = block + ".ca-file";
    return new Trust(setting, settings.optionalPath(setting));
  }

  public void check() {
    try {
      if (file.isPresent()) {
        var unused = sockets();
      }
    } catch (IOException e) {
      throw new SettingException(setting, "give a readable file of PEM certificates (" + e + ")");
    }
  }

  /** Reads the file each time, so that a new one needs no reload. */
  public SSLSocketFactory sockets() throws IOException {
    try {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(file.isPresent() ? authorities(file.get()) : null);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      return tls.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot use flyloft." + setting + ": " + e.getMessage(), e);
    }
  }

  private static KeyStore authorities(Path file) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (Certificate authority : certificates(file)) {
      store.setCertificateEntry("ca" + store.size(), authority);
    }
    return store;
  }

  /** Those in a PEM file, which must have some. */
  public static List<Certificate> certificates(Path file) throws IOException, CertificateException {
    byte[] pem =
        new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").strip().getBytes(UTF_8);
    List<Certificate> all =
        List.copyOf(
            CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(pem)));
    if (all.isEmpty()) {
      throw new CertificateException(file + " holds no certificate");
    }
    return all;
  }
}
