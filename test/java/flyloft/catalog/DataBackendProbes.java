package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Dump;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Hiera's eyaml and HOCON backends, with the real gems. */
abstract class DataBackendProbes {
  private static final String DATA = "data/secrets.eyaml";

  abstract Sandbox sandbox();

  abstract int puppet();

  @Test
  void eyamlHitsUntilItsDataOrAKeyChanges() throws Exception {
    Sandbox sandbox = sandbox();
    Eyaml eyaml = Eyaml.install(sandbox, puppet());
    Scratch scratch = new Scratch(sandbox, show("lookup('password')"));
    eyaml.configure(scratch);
    scratch.write(DATA, "password: " + eyaml.encrypt("first-whispered-word"));
    scratch.assertMissThenHit("new", "first-whispered-word");

    scratch.write(DATA, "password: " + eyaml.encrypt("the-second-whispered-word"));
    scratch.assertMissThenHit("code", "the-second-whispered-word");
    for (Path key : List.of(eyaml.privateKey(), eyaml.publicKey())) {
      Files.writeString(key, "\n", APPEND);
      scratch.assertMissThenHit("file", "the-second-whispered-word");
    }
    String resting = allThatRests(sandbox);
    assertThat(resting.contains(scratch.environment)).isTrue();
    for (String secret : List.of("first-whispered-word", "the-second-whispered-word")) {
      assertThat(formsOf(secret)).noneMatch(resting::contains);
    }

    eyaml.newKeys();
    assertThat(scratch.ask().status()).isEqualTo(500);
  }

  @Test
  void theKeysCountAlsoWhenPuppetHasKeptTheEnvironment() throws IOException {
    Eyaml eyaml = Eyaml.install(sandbox(), puppet());
    Scratch scratch = new Scratch(sandbox(), show("[lookup('password'), $facts['n']]"));
    eyaml.configure(scratch);
    scratch.write("environment.conf", "environment_timeout = 30s");
    scratch.write(DATA, "password: " + eyaml.encrypt("kept-whispered-word"));
    scratch.ask().orThrow();
    scratch.facts.put("n", 2);
    scratch.assertMissThenHit("facts", "['kept-whispered-word', 2]");

    Files.delete(eyaml.privateKey());

    assertThat(scratch.ask().status()).isEqualTo(500);
  }

  @Test
  void anotherEncryptorSpoilsOnlyTheCatalogsThatUseIt() throws IOException {
    Eyaml eyaml = Eyaml.install(sandbox(), puppet());
    Scratch scratch = new Scratch(sandbox(), show("lookup($facts['key'])"));
    eyaml.configure(scratch);
    scratch.write(DATA, "{plain: open, other: 'ENC[MIRROR,ZGVyb3JyaW0=]'}");
    scratch.facts.put("key", "plain");
    scratch.assertMissThenHit("new", "open");

    scratch.facts.put("key", "other");

    assertThat(shown(scratch.ask())).isEqualTo("mirrored");
    assertThat(scratch.ask().cacheVerdict())
        .isEqualTo(
            "uncacheable; reason=ruby: eyaml uses the MIRROR encryptor at data/secrets.eyaml,"
                + " called at manifests/site.pp:1");
  }

  @Test
  void hoconHitsUnlessItReachesBeyondItsFile() {
    Scratch scratch = new Scratch(sandbox(), show("lookup('a')"));
    scratch.write(
        "hiera.yaml", "{version: 5, hierarchy: [{name: a, data_hash: hocon_data, path: a.conf}]}");
    scratch.write("data/a.conf", "a = one");
    scratch.assertMissThenHit("new", "one");
    scratch.write("data/a.conf", "a = three");
    scratch.assertMissThenHit("code", "three");

    scratch.write("data/a.conf", "a = four\nb = ${?LANG}");

    assertThat(scratch.ask().cacheVerdict())
        .startsWith("uncacheable; reason=ruby: hocon_data()")
        .contains("at data/a.conf:2");
  }

  // Flyloft's managed Postgres is read by pg_dump.
  private static String allThatRests(Sandbox sandbox) throws IOException {
    StringBuilder all = new StringBuilder();
    all.append(Dump.opened(Outcome.run("pg_dump", sandbox.env("DATABASE_URL")).orThrow().output()));
    for (String directory : List.of("logs", "server1/data", "server1/var")) {
      try (Stream<Path> files = Files.walk(sandbox.directory().resolve(directory), 2)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          all.append(Files.readString(file, ISO_8859_1));
        }
      }
    }
    return all.toString();
  }

  private static List<String> formsOf(String secret) throws NoSuchAlgorithmException {
    byte[] bytes = secret.getBytes(UTF_8);
    List<String> forms =
        new ArrayList<>(List.of(secret, HexFormat.of().formatHex(bytes), Fingerprint.of(secret)));
    for (String algorithm : List.of("MD5", "SHA-1", "SHA-256")) {
      byte[] digest = MessageDigest.getInstance(algorithm).digest(bytes);
      forms.add(HexFormat.of().formatHex(digest));
      forms.add(Base64.getEncoder().withoutPadding().encodeToString(digest));
    }
    return forms;
  }
}
