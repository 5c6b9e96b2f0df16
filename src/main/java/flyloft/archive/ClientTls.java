package flyloft.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import flyloft.ca.x509.Keys;
import flyloft.http.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Mutual TLS from PEM files, which are read when first needed and again once they change. */
public final class ClientTls {
  private static final char[] NO_PASSWORD = {};

  private final Path certificate;
  private final Path key;
  private final Path authorities;
  private List<FileTime> readAt = List.of();
  private @Nullable SSLSocketFactory sockets;

  public ClientTls(Path certificate, Path key, Path authorities) {
    this.certificate = certificate;
    this.key = key;
    this.authorities = authorities;
  }

  /** For a PuppetDB on plain HTTP, which never asks for the files. */
  public static ClientTls none() {
    return new ClientTls(Path.of(""), Path.of(""), Path.of(""));
  }

  /** The same factory while the files are the same, which lets connections be kept. */
  synchronized SSLSocketFactory sockets() throws IOException {
    List<FileTime> times = new ArrayList<>();
    for (Path file : List.of(certificate, key, authorities)) {
      if (!Files.isReadable(file)) {
        throw new IOException(file + " is missing, or this user may not read it");
      }
      times.add(Files.getLastModifiedTime(file));
    }
    if (sockets == null || !times.equals(readAt)) {
      try {
        sockets = load();
      } catch (GeneralSecurityException | Problem e) {
        throw new IOException(e.getMessage(), e);
      }
      readAt = times;
    }
    return sockets;
  }

  private SSLSocketFactory load() throws IOException, GeneralSecurityException {
    KeyStore own = emptyStore();
    own.setKeyEntry(
        "client",
        Keys.parse(Files.readString(key, ISO_8859_1), key.toString()),
        NO_PASSWORD,
        certificates(certificate));
    KeyStore trusted = emptyStore();
    for (Certificate authority : certificates(authorities)) {
      trusted.setCertificateEntry("ca" + trusted.size(), authority);
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(own, NO_PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls.getSocketFactory();
  }

  private static Certificate[] certificates(Path file) throws IOException {
    try (InputStream pem = Files.newInputStream(file)) {
      var all = CertificateFactory.getInstance("X.509").generateCertificates(pem);
      if (all.isEmpty()) {
        throw new IOException(file + " holds no certificate");
      }
      return all.toArray(Certificate[]::new);
    } catch (CertificateException e) {
      throw new IOException(file + " holds no certificate", e);
    }
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
