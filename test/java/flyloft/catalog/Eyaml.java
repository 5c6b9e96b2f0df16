package flyloft.catalog;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;

/** The real hiera-eyaml in a running sandbox, and a pair of PKCS7 keys outside the code. */
record Eyaml(Path privateKey, Path publicKey) {
  /** Stands for GPG or a KMS: any encryptor but PKCS7. */
  private static final String OTHER_ENCRYPTOR =
      """
      module Hiera::Backend::Eyaml
        module Encryptors
          class Mirror < Encryptor
            self.tag = 'MIRROR'
            def self.decrypt(text)
              text.reverse
            end
          end
        end
      end
      """;

  static Eyaml install(Sandbox sandbox, int puppet) throws IOException {
    Path gems = sandbox.directory().resolve("server1/var/gems");
    Outcome.run("bin/lib/eyaml-gems", String.valueOf(puppet), gems.toString()).orThrow();
    try (Stream<Path> files = Files.walk(gems)) {
      Path pkcs7 = files.filter(file -> file.endsWith("pkcs7.rb")).findFirst().orElseThrow();
      Files.writeString(pkcs7.resolveSibling("mirror.rb"), OTHER_ENCRYPTOR);
    }
    Path keys = Files.createTempDirectory(sandbox.directory(), "keys");
    Eyaml eyaml = new Eyaml(keys.resolve("private.pem"), keys.resolve("public.pem"));
    eyaml.newKeys();
    return eyaml;
  }

  void newKeys() {
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=eyaml -keyout", privateKey, "-out");
  }

  String encrypt(String text) throws IOException {
    Path plain = Files.writeString(privateKey.resolveSibling("plain"), text);
    Path sealed = privateKey.resolveSibling("sealed");
    openssl("smime -encrypt -binary -aes256 -outform DER -in", plain, "-out", sealed);
    Files.delete(plain);
    return "ENC[PKCS7," + Base64.getEncoder().encodeToString(Files.readAllBytes(sealed)) + "]";
  }

  /** Gives the environment one level, data/secrets.eyaml. */
  void configure(Scratch scratch) {
    scratch.write(
        "hiera.yaml",
        """
        version: 5
        hierarchy:
          - name: secrets
            lookup_key: eyaml_lookup_key
            path: secrets.eyaml
            options: {pkcs7_private_key: '%s', pkcs7_public_key: '%s'}
        """
            .formatted(privateKey, publicKey));
  }

  // Both commands end with the certificate.
  private void openssl(String options, Object... more) {
    Outcome.run(
            Stream.of(
                    Stream.of(("openssl " + options).split(" ")),
                    Stream.of(more),
                    Stream.of(publicKey))
                .flatMap(words -> words.map(Object::toString))
                .toArray(String[]::new))
        .orThrow();
  }
}
