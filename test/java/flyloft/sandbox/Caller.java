package flyloft.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Somebody who calls one server over HTTPS, with or without a certificate. Safe to share. */
public final class Caller {
  private static final char[] NO_PASSWORD = {};

  private final URI server;
  private final TrustManager[] trust;
  private final KeyManager[] keys;

  private Caller(URI server, TrustManager[] trust, KeyManager[] keys) {
    this.server = server;
    this.trust = trust;
    this.keys = keys;
  }

  public static Caller anonymous(URI server, List<X509Certificate> authorities) {
    try {
      KeyStore store = emptyStore();
      for (X509Certificate authority : authorities) {
        store.setCertificateEntry("ca" + store.size(), authority);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return new Caller(server, factory.getTrustManagers(), new KeyManager[0]);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  public Caller as(Identity identity) {
    try {
      KeyStore store = emptyStore();
      store.setKeyEntry(
          "client", identity.key(), NO_PASSWORD, new Certificate[] {identity.certificate()});
      KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
      factory.init(store, NO_PASSWORD);
      return new Caller(server, trust, factory.getKeyManagers());
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The same caller, at another server. */
  public Caller at(URI otherServer) {
    return new Caller(otherServer, trust, keys);
  }

  /** Opens a connection with a full handshake: a new context has no session to resume. */
  public Connection connect() {
    try {
      return new Connection(server, tls());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot connect to " + server, e);
    }
  }

  /** A new context with this caller's key and trust. */
  public SSLContext tls() {
    try {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys, trust, null);
      return tls;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sends one request on a connection of its own. */
  public Reply send(Call call) {
    try (Connection connection = connect()) {
      return connection.send(call);
    }
  }

  public Reply get(String target) {
    return send(Call.get(target));
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    // PKCS12 would stretch the password for every key, which is slow for a fleet.
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
