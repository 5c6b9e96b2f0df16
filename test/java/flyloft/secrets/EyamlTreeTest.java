package flyloft.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.x509.Keys;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files and the key, which protects nothing else, were made by hiera-eyaml 3.3.0. */
class EyamlTreeTest {
  private static final Path DATA = Path.of("test/resources/eyaml/data");

  private static PrivateKey key() throws IOException {
    return Keys.parse(Files.readString(DATA.resolveSibling("keys/private_key.pkcs7.pem")), "key");
  }

  @Test
  void stringsBlocksAndValuesInsideTextAreRead() throws IOException {
    EyamlTree tree = EyamlTree.read(DATA, key());

    assertThat(tree.places())
        .containsOnlyKeys(
            "string-canary-8f3a",
            "block-cänary-77c1",
            "first-line-Zk39dm2\nsecond-line-Qp72xx\n",
            "inline-canary-5d20")
        .containsEntry("string-canary-8f3a", "common.eyaml:2");
    assertThat(tree.unfit()).singleElement().asString().contains("common.eyaml:", "too short");
    assertThat(tree.unreadable()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void filesFromWindowsReadTheSame(String charset, @TempDir Path dir) throws IOException {
    String text = "\uFEFF" + Files.readString(DATA.resolve("common.eyaml")).replace("\n", "\r\n");
    Files.writeString(dir.resolve("COMMON.YML"), text, Charset.forName(charset));

    assertThat(EyamlTree.read(dir, key()).places())
        .isEqualTo(
            Map.of("string-canary-8f3a", "COMMON.YML:2", "block-cänary-77c1", "COMMON.YML:4"));
  }

  @Test
  void whatCannotBeReadIsNamed(@TempDir Path dir) throws IOException, GeneralSecurityException {
    Path file = Files.writeString(dir.resolve("a.yaml"), "a: ENC[GPG,abcd]\nb: ENC[PKCS7,abcd]\n");
    assertThat(EyamlTree.read(file, key()).unreadable())
        .containsExactly(
            "a.yaml:1: it uses GPG, and only PKCS7 can be read",
            "a.yaml:2: it is damaged, or was encrypted for another key");

    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    assertThat(EyamlTree.read(DATA, generator.generateKeyPair().getPrivate()).unreadable())
        .hasSize(5);
  }
}
