package flyloft.bench;

import flyloft.sandbox.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.List;
import java.util.stream.IntStream;

/** RSA-4096 keys, as agents have by default. They are slow to make, so the cache keeps them. */
final class AgentKeys {
  private static final int BITS = 4096;

  private AgentKeys() {}

  static List<KeyPair> first(int count) {
    Path directory = Path.of(System.getProperty("flyloft.cache"), "bench-keys");
    if (!Files.exists(directory.resolve(count + ".der"))) {
      System.err.println("Making " + count + " RSA-4096 keys in " + directory + " (once)");
    }
    return IntStream.rangeClosed(1, count)
        .parallel()
        .mapToObj(number -> readOrMake(directory.resolve(number + ".der")))
        .toList();
  }

  private static KeyPair readOrMake(Path file) {
    try {
      if (!Files.exists(file)) {
        Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "key", "");
        Files.write(partial, Identity.newRsaKeys(BITS).getPrivate().getEncoded());
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      }
      KeyFactory rsa = KeyFactory.getInstance("RSA");
      RSAPrivateCrtKey key =
          (RSAPrivateCrtKey) rsa.generatePrivate(new PKCS8EncodedKeySpec(Files.readAllBytes(file)));
      return new KeyPair(
          rsa.generatePublic(new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent())), key);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("cannot use the key in " + file, e);
    }
  }
}
