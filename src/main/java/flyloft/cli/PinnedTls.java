package flyloft.cli;

import flyloft.config.LocalServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Calls the local server as itself, and trusts only its very certificate, under whatever name. */
final class PinnedTls {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final char[] NO_PASSWORD = {};

  private PinnedTls() {}

  static URLConnection open(LocalServer server, String url)
      throws IOException, GeneralSecurityException {
    URLConnection connection = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    if (connection instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(context(server).getSocketFactory());
      https.setHostnameVerifier((name, session) -> true);
    }
    return connection;
  }

  private static SSLContext context(LocalServer server)
      throws IOException, GeneralSecurityException {
    Certificate[] chain;
    try (InputStream pem = Files.newInputStream(server.certificate())) {
      chain =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(pem)
              .toArray(Certificate[]::new);
    }
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", privateKey(server), NO_PASSWORD, chain);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, NO_PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private static PrivateKey privateKey(LocalServer server) throws IOException {
    try (PEMParser pem = new PEMParser(Files.newBufferedReader(server.privateKey()))) {
      Object key = pem.readObject();
      return new JcaPEMKeyConverter()
          .getPrivateKey(
              key instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : (PrivateKeyInfo) key);
    }
  }
}
