package flyloft.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.api.Api;
import flyloft.api.Endpoint;
import flyloft.audit.Actor;
import flyloft.catalog.Scratch;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.endpoints.Endpoints;
import flyloft.endpoints.Services;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secrets go through real agent runs, and are then looked for everywhere but on the machine. */
class CanaryIT {
  private static final String GIVER = "canary-giver.example.test";
  private static final String TAKER = "canary-taker.example.test";

  private static final String SITE =
      """
      node 'canary-giver.example.test' {
        $learned = Sensitive('LEARNED')
        $converted = lookup('converted')
        notice("compiling with PLAIN and ${learned.unwrap}")
        file {
          'DIR/plain':     content => "password = PLAIN\\nencoded = ${Binary('PLAIN', '%s')}\\n";
          'DIR/sensitive': content => Sensitive('WRAPPED');
          'DIR/unwrapped': content => "${learned.unwrap} ${converted.unwrap}\\n";
          'DIR/key':       content => "FIRST\\nSECOND\\n";
        }
        notify { 'PLAIN': message => { 'PLAIN' => [$learned.unwrap] } }
        @@file {
          default: tag => 'canary';
          'DIR/exported-plain':     content => "PLAIN ${learned.unwrap}\\n";
          'DIR/exported-sensitive': content => Sensitive('WRAPPED');
        }
      }
      node 'canary-taker.example.test' {
        File <<| tag == 'canary' |>>
        $titles = puppetdb_query('resources[title] { type = "Notify" and title = "PLAIN" }')
        $tokens = puppetdb_query('facts[value] { name = "canary_token" and value = "PLAIN" }')
        file { 'DIR/queried': content => "${titles[0]['title']} ${tokens[0]['value']}\\n" }
      }
      """;

  private final Sandbox sandbox = Sandboxes.flyloft();
  private final Map<String, String> canaries = new HashMap<>();

  private String canary(String name) {
    return canaries.computeIfAbsent(
        name, unused -> "Canary" + UUID.randomUUID().toString().replace("-", ""));
  }

  private String filled(String text) {
    for (String name : "PLAIN LEARNED WRAPPED CONVERTED FIRST SECOND FAILING".split(" ")) {
      text = text.replace(name, canary(name));
    }
    return text;
  }

  @Test
  void agentsGetRealValuesAndNothingElseDoes(@TempDir Path dir) throws IOException {
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    try (Database database = Database.visit(settings)) {
      Registry registry = new Registry(database, Keyring.open(settings, database));
      registry.register(Actor.SYSTEM, canary("PLAIN"), "");
      registry.register(Actor.SYSTEM, filled("FIRST\nSECOND\n"), "");
      Scratch code = new Scratch(sandbox, filled(SITE).replace("DIR", dir.toString()));
      code.write("hiera.yaml", "{version: 5, hierarchy: [{name: all, path: all.yaml}]}");
      code.write(
          "data/all.yaml",
          filled("{converted: CONVERTED, lookup_options: {converted: {convert_to: Sensitive}}}"));
      for (String file : List.of("plain", "sensitive", "unwrapped", "key", "exported-plain")) {
        Files.writeString(dir.resolve(file), "earlier\n");
      }

      assertThat(run(GIVER, code)).contains(filled("+password = PLAIN"), filled("+SECOND"));
      assertThat(run(TAKER, code)).contains(filled("+PLAIN LEARNED"));
      Reply failed = new Scratch(sandbox, filled("fail(Sensitive('FAILING').unwrap)")).ask();

      assertThat(dir.resolve("plain")).content().contains(filled("password = PLAIN"));
      assertThat(dir.resolve("sensitive")).hasContent(filled("WRAPPED"));
      assertThat(dir.resolve("unwrapped")).hasContent(filled("LEARNED CONVERTED"));
      assertThat(dir.resolve("exported-plain")).hasContent(filled("PLAIN LEARNED"));
      assertThat(dir.resolve("exported-sensitive")).hasContent(filled("WRAPPED"));
      assertThat(dir.resolve("queried")).hasContent(filled("PLAIN PLAIN"));
      assertThat(failed.text()).contains(canary("FAILING"));

      String dump = Outcome.run("pg_dump", sandbox.env("DATABASE_URL")).orThrow().output();
      assertClean("pg_dump", Dump.opened(dump));
      assertClean("the tables", Dump.of(database));
    }
    assertThat(sandbox.log("server1")).contains("compiling with [redacted] and [redacted]");
    assertFilesClean(sandbox.directory().resolve("logs"));
    assertFilesClean(settings.path("data-dir"));
    assertThat(answers()).contains("+password = [redacted]", "+encoded = [redacted]");
    assertClean("the answers", answers());
    assertThat(ownAnswers()).contains("+password = [redacted]");
    assertClean("the API's answers", ownAnswers());
  }

  private String run(String certname, Scratch code) {
    Outcome run =
        sandbox.agent(
            certname,
            Map.of("canary_token", canary("PLAIN")),
            "--no-noop",
            "--show_diff",
            "--environment",
            code.environment);
    assertThat(run.status()).as(run.output()).isEqualTo(2);
    return run.output();
  }

  private String answers() {
    List<String> paths = new ArrayList<>();
    for (String entity :
        "inventory factsets fact_contents catalogs resources reports events fact_changes catalog_changes"
            .split(" ")) {
      String query = entity + " { certname ~ '^canary-' }";
      paths.add("/pdb/query/v4?query=" + URLEncoder.encode(query, UTF_8));
    }
    return paths.stream()
        .map(path -> sandbox.admin().get(path).orThrow().text())
        .toList()
        .toString();
  }

  /** Of every GET in the route table. One whose path names something else answers with an error. */
  private String ownAnswers() {
    StringBuilder answers = new StringBuilder();
    for (String certname : List.of(GIVER, TAKER)) {
      String report =
          sandbox
              .admin()
              .get("/pdb/query/v4/nodes/" + certname)
              .orThrow()
              .json()
              .path("latest_report_hash")
              .asText();
      for (Endpoint<Services> endpoint : Endpoints.all()) {
        if (endpoint.route().method().equals("GET")) {
          String path =
              endpoint
                  .route()
                  .path()
                  .replace("{name}", certname)
                  .replace("{hash}", report)
                  .replace("{fact}", "canary_token")
                  .replaceAll("\\{\\w+}", "1");
          String limit = endpoint.shape() == Endpoint.Shape.LIST ? "?limit=1000" : "";
          answers.append(sandbox.admin().get(Api.ROOT + path + limit).text());
        }
      }
    }
    return answers.toString();
  }

  // A managed Postgres has been read by pg_dump.
  private void assertFilesClean(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory, 2)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertClean(file.toString(), Files.readString(file, ISO_8859_1));
      }
    }
  }

  private void assertClean(String where, String text) {
    canaries.forEach(
        (name, value) -> {
          String base64 = Base64.getEncoder().encodeToString(value.getBytes(UTF_8));
          for (String form : List.of(value.substring("Canary".length()), base64.substring(0, 40))) {
            int at = text.indexOf(form);
            assertThat(at)
                .as(() -> name + " in " + where + ": " + text.substring(Math.max(0, at - 300), at))
                .isNegative();
          }
        });
  }
}
