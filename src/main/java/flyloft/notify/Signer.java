package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs as the Standard Webhooks specification says, so that its libraries can verify. */
final class Signer {
  static final int SHORTEST_KEY = 24;

  private static final String HMAC = "HmacSHA256";

  private final SecretKeySpec key;

  private Signer(byte[] key) {
    this.key = new SecretKeySpec(key, HMAC);
  }

  /** Empty unless it is a long enough key in Base64, with or without {@code whsec_} before it. */
  static Optional<Signer> of(String secret) {
    try {
      return Optional.of(Base64.getDecoder().decode(secret.strip().replaceFirst("^whsec_", "")))
          .filter(key -> key.length >= SHORTEST_KEY)
          .map(Signer::new);
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  String sign(String id, long timestamp, byte[] body) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(key);
      mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
