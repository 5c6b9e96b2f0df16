package flyloft.ca.x509;

import flyloft.http.Problem;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.spec.ECGenParameterSpec;
import java.util.Set;

/** A kind of key to make: {@code rsa} with its length, or {@code ec} with its NIST curve's. */
public record KeyType(String algorithm, int bits) {
  public KeyType {
    boolean rsa = algorithm.equals("rsa") && bits >= 2048 && bits <= 16384;
    if (!rsa && !(algorithm.equals("ec") && Set.of(256, 384, 521).contains(bits))) {
      throw Problem.invalid(
          "Cannot make a %s key of %d bits: give rsa with 2048 to 16384, or ec with 256, 384 or 521"
              .formatted(algorithm, bits));
    }
  }

  public PrivateKey generate() {
    return Der.trusted(
        () -> {
          boolean rsa = algorithm.equals("rsa");
          KeyPairGenerator generator = KeyPairGenerator.getInstance(rsa ? "RSA" : "EC");
          if (rsa) {
            generator.initialize(bits);
          } else {
            generator.initialize(new ECGenParameterSpec("secp" + bits + "r1"));
          }
          return generator.generateKeyPair().getPrivate();
        });
  }
}
