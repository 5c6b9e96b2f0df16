package flyloft.deploy;

import flyloft.ca.x509.Pem;
import flyloft.http.Problem;
import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Comparator;
import java.util.Date;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;

/** When the server's certificate and CRL, as they are on disk, run out. Empty if unreadable. */
public record TlsDates(PuppetSettings puppet) {
  public Optional<Instant> certificateEnd() {
    return earliest(
        "hostcert",
        text ->
            Pem.certificates(text, "hostcert").stream().map(X509CertificateHolder::getNotAfter));
  }

  public Optional<Instant> crlEnd() {
    return earliest(
        "hostcrl", text -> Pem.crls(text, "hostcrl").stream().map(X509CRLHolder::getNextUpdate));
  }

  private Optional<Instant> earliest(String setting, Function<String, Stream<Date>> dates) {
    try {
      return dates
          .apply(Files.readString(puppet.path(setting)))
          .filter(Objects::nonNull)
          .map(Date::toInstant)
          .min(Comparator.naturalOrder());
    } catch (IOException | Problem unreadable) {
      return Optional.empty();
    }
  }
}
