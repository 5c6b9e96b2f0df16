package flyloft.ca.server;

import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Crls;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.x509.Pem;
import flyloft.config.PrivateFiles;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.cert.X509CertificateHolder;

/** Keeps the bundle and the CRL written where Jetty and {@code puppetserver ca} read them. */
public final class ServerFiles {
  private final Authorities authorities;
  private final Crls crls;
  private final PuppetSettings puppet;
  private final AtomicBoolean behind = new AtomicBoolean(true);

  public ServerFiles(Authorities authorities, Crls crls, PuppetSettings puppet) {
    this.authorities = authorities;
    this.crls = crls;
    this.puppet = puppet;
  }

  public void markBehind() {
    behind.set(true);
  }

  /** Jetty sets up TLS anew for each CRL, so many revocations are gathered into one write. */
  public void catchUp() {
    if (behind.getAndSet(false)) {
      try {
        write(puppet.path("hostcrl"), crls.chain(Space.AGENTS, Kind.FULL).pem(), "rw-r--r--");
        writeBundle(authorities.current().space(Space.AGENTS));
      } catch (RuntimeException e) {
        markBehind();
        throw e;
      }
    }
  }

  // A site may have added other CAs to this file, which the stock server leaves alone too.
  private void writeBundle(Space space) {
    Path file = puppet.path("localcacert");
    List<X509CertificateHolder> others =
        Files.exists(file)
            ? Pem.certificates(Cadir.read(file), file.toString()).stream()
                .filter(it -> authorities.current().withSubject(it.getSubject()).isEmpty())
                .toList()
            : List.of();
    write(file, space.bundle() + (others.isEmpty() ? "" : "\n" + Pem.bundle(others)), "rw-r--r--");
  }

  static void write(Path file, String text, String permissions) {
    try {
      if (!Files.exists(file) || !Cadir.read(file).equals(text)) {
        PrivateFiles.write(file, text, permissions);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
