package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECPoint;
import java.security.spec.ECPublicKeySpec;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JDK decrypts here, and the module's Ruby in NodeSecretIT. */
class NodeCipherTest {
  private static final String NODE = "web.example.test";
  private static final byte[] VALUE = "pässword".getBytes(UTF_8);

  @AutoClose private static final Site SITE = new Site("");

  private final NodeCipher cipher = new NodeCipher(SITE.keyring);

  private static KeyPair keys(String algorithm, int size) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(size);
    return generator.generateKeyPair();
  }

  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256", "EC, 384", "EC, 521"})
  void onlyTheNodesKeyReadsIt(String algorithm, int size) throws GeneralSecurityException {
    KeyPair own = keys(algorithm, size);
    KeyPair other = keys(algorithm, size);
    for (byte[] value : List.of(VALUE, new byte[0], new byte[100_000])) {
      String text = cipher.encrypt(NODE, own.getPublic(), value);
      assertThat(decrypt(text, own)).isEqualTo(value);
      assertThatThrownBy(() -> decrypt(text, other)).isInstanceOf(GeneralSecurityException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256"})
  void everyServerOfASiteMakesTheSameTextAndNobodyElse(String algorithm, int size)
      throws GeneralSecurityException {
    PublicKey key = keys(algorithm, size).getPublic();
    String text = cipher.encrypt(NODE, key, VALUE);

    NodeCipher otherServer = new NodeCipher(Keyring.open(SITE.settings, SITE.database));
    assertThat(otherServer.encrypt(NODE, key, VALUE)).isEqualTo(text);
    String capsule = text.split("\\.", -1)[1];
    assertThat(cipher.encrypt(NODE, key, new byte[VALUE.length])).doesNotContain(capsule);
    try (Site otherSite = new Site("")) {
      assertThat(new NodeCipher(otherSite.keyring).encrypt(NODE, key, VALUE))
          .doesNotContain(capsule);
    }
  }

  @Test
  void withoutAKeyTheTextOnlyShowsThatTheValueChanged() {
    String text = cipher.encrypt(NODE, null, VALUE);
    assertThat(text)
        .startsWith("v1..")
        .isEqualTo(cipher.encrypt(NODE, null, VALUE))
        .isNotEqualTo(cipher.encrypt(NODE, null, new byte[VALUE.length]))
        .isNotEqualTo(cipher.encrypt("db.example.test", null, VALUE));
  }

  @Test
  void anotherKindOfKeyIsNamed() throws GeneralSecurityException {
    PublicKey key = keys("Ed25519", 255).getPublic();
    assertThatThrownBy(() -> cipher.encrypt(NODE, key, VALUE)).hasMessageContaining("EdDSA");
  }

  private static byte[] decrypt(String text, KeyPair keys) throws GeneralSecurityException {
    String[] parts = text.split("\\.", -1);
    byte[] capsule = Base64.getDecoder().decode(parts[1]);
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    digest.update(secretIn(capsule, keys));
    Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
    aes.init(
        Cipher.DECRYPT_MODE,
        new SecretKeySpec(digest.digest(capsule), "AES"),
        new GCMParameterSpec(128, new byte[12]));
    return aes.doFinal(Base64.getDecoder().decode(parts[2]));
  }

  private static byte[] secretIn(byte[] capsule, KeyPair keys) throws GeneralSecurityException {
    if (!(keys.getPublic() instanceof ECPublicKey own)) {
      Cipher rsa = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
      rsa.init(Cipher.DECRYPT_MODE, keys.getPrivate());
      return rsa.doFinal(capsule);
    }
    int size = capsule.length / 2;
    ECPoint point =
        new ECPoint(
            new BigInteger(1, capsule, 1, size), new BigInteger(1, capsule, 1 + size, size));
    KeyAgreement ecdh = KeyAgreement.getInstance("ECDH");
    ecdh.init(keys.getPrivate());
    ecdh.doPhase(
        KeyFactory.getInstance("EC").generatePublic(new ECPublicKeySpec(point, own.getParams())),
        true);
    return ecdh.generateSecret();
  }
}
