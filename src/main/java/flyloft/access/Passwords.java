package flyloft.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Base64;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** Argon2id in the PHC string format, which carries its own costs. */
public final class Passwords {
  private static final int SHORTEST = 12;
  private static final int LONGEST = 1024;
  // OWASP's choice for little memory, as the heap is shared with the JRubies.
  private static final int KIBIBYTES = 19 * 1024;
  private static final int PASSES = 2;
  private static final SecureRandom RANDOM = new SecureRandom();

  // One for the JVM, as the heap is.
  private static final Gate HASHING = new Gate(2, 30);

  /** Costs as much to check as a real hash, and matches no password. */
  public static final String DECOY = format(new byte[16], new byte[32]);

  private Passwords() {}

  static String hash(String password) {
    int length = password.codePointCount(0, password.length());
    if (length < SHORTEST || length > LONGEST) {
      throw Problem.invalid("A password has %d to %d characters".formatted(SHORTEST, LONGEST));
    }
    byte[] salt = new byte[16];
    RANDOM.nextBytes(salt);
    return format(salt, derive(password, salt, KIBIBYTES, PASSES, 1));
  }

  private static String format(byte[] salt, byte[] derived) {
    Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
    return "$argon2id$v=19$m=%d,t=%d,p=1$%s$%s"
        .formatted(KIBIBYTES, PASSES, base64.encodeToString(salt), base64.encodeToString(derived));
  }

  public static boolean matches(String password, String hash) {
    String[] parts = hash.split("\\$");
    String[] costs = parts[3].split(",?[mtp]=");
    return MessageDigest.isEqual(
        Base64.getDecoder().decode(parts[5]),
        derive(
            password,
            Base64.getDecoder().decode(parts[4]),
            Integer.parseInt(costs[1]),
            Integer.parseInt(costs[2]),
            Integer.parseInt(costs[3])));
  }

  private static byte[] derive(String password, byte[] salt, int kibibytes, int passes, int lanes) {
    return HASHING.pass(() -> argon2(password, salt, kibibytes, passes, lanes));
  }

  private static byte[] argon2(String password, byte[] salt, int kibibytes, int passes, int lanes) {
    Argon2BytesGenerator generator = new Argon2BytesGenerator();
    generator.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withSalt(salt)
            .withMemoryAsKB(kibibytes)
            .withIterations(passes)
            .withParallelism(lanes)
            .build());
    byte[] derived = new byte[32];
    generator.generateBytes(
        Normalizer.normalize(password, Normalizer.Form.NFKC).getBytes(UTF_8), derived);
    return derived;
  }
}
