package flyloft.ca.x509;

import flyloft.http.Problem;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.util.Encodable;

/** Encoding and decoding, without Bouncy Castle's checked exceptions. */
public final class Der {
  private Der() {}

  /** Work on ASN.1 or with a key. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws Exception;
  }

  /** For our own values, where a failure is a fault in Flyloft. */
  public static <T> T trusted(Work<T> work) {
    try {
      return work.run();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** For what someone sent. Bouncy Castle meets bad input with all kinds of exception. */
  public static <T> T untrusted(String refusal, Work<T> work) {
    try {
      return work.run();
    } catch (Problem problem) {
      throw problem;
    } catch (Exception e) {
      throw Problem.invalid(refusal);
    }
  }

  public static byte[] of(Encodable value) {
    return trusted(value::getEncoded);
  }

  public static X509CertificateHolder certificate(byte[] der) {
    return trusted(() -> new X509CertificateHolder(der));
  }

  public static X509CRLHolder crl(byte[] der) {
    return trusted(() -> new X509CRLHolder(der));
  }
}
