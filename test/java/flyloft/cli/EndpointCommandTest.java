package flyloft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.access.Passwords;
import flyloft.config.Settings;
import flyloft.endpoints.TestApi;
import flyloft.http.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EndpointCommandTest {
  @AutoClose private final TestApi api = new TestApi();
  @TempDir private Path confd;

  @BeforeEach
  void configure() throws IOException {
    Settings settings = api.services.settings();
    Files.writeString(
        confd.resolve("flyloft.conf"),
        "flyloft { data-dir: \"%s\", database { url: \"%s\", user: flyloft, password: \"%s\", schema: %s } }"
            .formatted(
                settings.text("data-dir"),
                settings.text("database.url"),
                settings.text("database.password"),
                settings.text("database.schema")));
  }

  private String run(String... arguments) {
    return TestCommands.run(
        Stream.concat(Stream.of(arguments), Stream.of("--config", confd.toString()))
            .toArray(String[]::new));
  }

  @Test
  void theFirstAdminIsMadeHere() {
    InputStream in = System.in;
    System.setIn(new ByteArrayInputStream("\uFEFFcorrect horse battery\r\n".getBytes(UTF_8)));
    try {
      assertThat(run("user", "add", "Ann", "--teams", "admins", "--password"))
          .startsWith("0 ")
          .containsPattern("teams: +admins");
    } finally {
      System.setIn(in);
    }
    String token =
        run("token", "create", "ann", "--lifetime", "1h", "--fields", "secret")
            .substring(2)
            .strip();

    assertThat(api.token(token).send("GET /audit?action=user").items("via"))
        .singleElement()
        .asString()
        .startsWith("cli");
    assertThat(
            Passwords.matches(
                "correct horse battery", api.column("SELECT password_hash FROM account").get(0)))
        .isTrue();
  }

  @Test
  void aListIsPrintedWholeAsATableOrAsJson() {
    api.column(
        "INSERT INTO team (name) SELECT 't' || n FROM generate_series(1, 1500) AS n RETURNING 1");

    assertThat(Json.read(run("team", "list", "--json").substring(2).getBytes(UTF_8))).hasSize(1501);
    assertThat(run("team", "list", "--limit", "2", "--fields", "name,groups"))
        .isEqualTo("0 NAME    GROUPS\nadmins\nt1\n");
    assertThat(run("team", "list", "--search", "none", "--json")).isEqualTo("0 []\n");
  }

  @Test
  void optionsReachTheEndpoint() {
    run("user", "add", "bob");

    assertThat(run("user", "change", "bob", "--disabled", "--fields", "disabled"))
        .isEqualTo("0 true\n");
    assertThat(run("user", "change", "bob", "--disabled=false", "--if-version", "1"))
        .startsWith("1 Error: It has changed");
    assertThat(run("team", "grant", "admins", "nodes:read", "--rule", "[\"=\", \"name\", \"a\"]"))
        .contains("\"relies_on\":[\"name\"]");
    assertThat(run("user", "show")).startsWith("2 Missing required parameter: 'NAME'");
    assertThat(run("user")).startsWith("2 Missing required subcommand");
    assertThat(run("user", "add", "--help")).contains("--display-name", "The full name.");
  }

  @Test
  void anEyamlTreeIsPreviewedAndThenImportedOnce() {
    String data = "test/resources/eyaml/data";
    String key = "--private-key=test/resources/eyaml/keys/private_key.pkcs7.pem";

    assertThat(run("secret", "import", data, key, "--preview"))
        .startsWith("0 ")
        .contains("Found 4 secrets.", "Skipped common.eyaml:", "too short");
    assertThat(api.column("SELECT label FROM secret")).isEmpty();
    assertThat(run("secret", "import", data, key)).contains("4 of them new");
    assertThat(run("secret", "import", data, key, "--json")).contains("\"added\" : 0");
    assertThat(run("secret", "list")).contains("common.eyaml:2").doesNotContain("canary");
  }
}
