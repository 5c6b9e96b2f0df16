package flyloft.pdb;

import static flyloft.pdb.PdbCalls.JSON;
import static flyloft.pdb.PdbCalls.facts;
import static flyloft.pdb.PdbCalls.query;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PuppetDB's clients, and awkward input, over HTTP. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PdbClientsIT {
  private final Sandbox sandbox = Sandboxes.flyloft();
  private final URI listener = URI.create(sandbox.env("PDB_URL"));
  private final Caller admin = sandbox.admin().at(listener);

  @ParameterizedTest
  @CsvSource({
    "PDB_URL, test_pypuppetdb",
    "SERVER_URL, test_pypuppetdb.Queries",
    "PDB_PLAIN_URL, test_puppetboard"
  })
  void pypuppetdbWorksUnmodified(String url, String tests) {
    Pypuppetdb.assertPasses(sandbox, url, tests);
  }

  @Test
  void boltFindsItsTargetsAndTheirFacts() {
    for (String name : List.of("a", "b")) {
      String values = "{\"fleet\": \"bolt\", \"networking\": {\"fqdn\": \"%s.test\"}}";
      admin.send(facts("bolt-" + name, values.formatted(name))).orThrow();
    }
    List<String> many = new ArrayList<>(List.of("bolt-a", "bolt-b"));
    IntStream.range(0, 998).forEach(number -> many.add("absent" + number));
    Stream<List<?>> hundreds =
        IntStream.range(0, 10)
            .mapToObj(
                n ->
                    List.of(
                        "in", "certname", List.of("array", many.subList(n * 100, n * 100 + 100))));
    List<?> paths = List.of("or", List.of("=", "path", List.of("networking", "fqdn")));

    JsonNode targets = ask("", "inventory[certname] { facts.fleet = 'bolt' }");
    JsonNode values = ask("/fact-contents", List.of("and", or(hundreds), paths));
    JsonNode all = ask("/inventory", or(many.stream().map(name -> List.of("=", "certname", name))));

    assertThat(targets.findValuesAsText("certname")).containsExactlyInAnyOrder("bolt-a", "bolt-b");
    assertThat(values.findValuesAsText("value")).containsExactlyInAnyOrder("a.test", "b.test");
    assertThat(all.findValuesAsText("fqdn")).containsExactlyInAnyOrder("a.test", "b.test");
  }

  @Test
  void anAgentsCertificateGetsNothing() {
    String name = "pdb-agent.example.test";
    Caller agent = sandbox.node(name);
    Caller reader = sandbox.node("sandbox-reader.example.test");
    Call read = Call.get("/pdb/query/v4/nodes");
    Call write = facts(name, "{}");

    for (Caller refused : List.of(agent, agent.at(listener), sandbox.anonymous())) {
      for (Call call : List.of(read, write, Call.get("/pdb/admin/v1/archive"))) {
        assertThat(refused.send(call).status()).as(call.toString()).isEqualTo(403);
      }
    }
    for (Caller limited : List.of(reader, reader.at(listener))) {
      assertThat(limited.send(read).status()).isEqualTo(200);
      assertThat(limited.send(write).status()).isEqualTo(403);
    }
    assertThat(admin.get("/pdb/query/v4/nodes/" + name).status()).isEqualTo(404);
  }

  @Test
  void escapedSlashesSurviveOnBothPorts() {
    admin.send(facts("slashes", "{\"home\": \"/srv//a b+c;d%\"}")).orThrow();

    for (Caller caller : List.of(admin, sandbox.admin())) {
      Reply reply = caller.get("/pdb/query/v4/facts/home/%2Fsrv%2F%2Fa%20b%2Bc%3Bd%25").orThrow();
      assertThat(reply.json().findValuesAsText("certname")).containsExactly("slashes");
    }
  }

  @Test
  void awkwardFactsAreStoredOrRefusedByNameAndStopNoOtherNode() {
    String large = "x".repeat(3 << 20);
    String values =
        """
        {"nul": "a\\u0000b", "latin": "café", "a.b": {"it's \\"c\\"": 1}, "big": %s, "large": "%s"}"""
            .formatted("9".repeat(400), large);
    Call awkward = facts("awkward", values);

    admin
        .send(awkward.withBody(JSON, new String(awkward.body(), UTF_8).getBytes(ISO_8859_1)))
        .orThrow();
    Reply refused = admin.send(facts("refused", "{\"serial\": " + "9".repeat(5000) + "}"));
    admin.send(facts("after", "{\"fine\": true}")).orThrow();

    JsonNode stored = ask("", "inventory { certname = 'awkward' }").at("/0/facts");
    assertThat(stored.path("nul").asText()).isEqualTo("a\ufffdb");
    assertThat(stored.path("latin").asText()).isEqualTo("caf\ufffd");
    assertThat(stored.path("big")).hasToString("9".repeat(400));
    assertThat(stored.path("large").asText()).isEqualTo(large);
    assertThat(
            ask("/fact-contents", List.of("=", "path", List.of("a.b", "it's \"c\"")))
                .at("/0/value"))
        .hasToString("1");
    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.text()).contains("/values/serial");
    assertThat(ask("", "facts[name] { certname in ['after', 'refused'] }").findValuesAsText("name"))
        .containsExactly("fine");
  }

  @ParameterizedTest
  @CsvSource({"certname = 'or%d'", "facts.term = %d", "certname ~ '^or%d$'"})
  void fiveThousandTermsAreAnswered(String term) {
    admin.send(facts("or4999", "{\"term\": 4999}")).orThrow();
    String terms = IntStream.range(0, 5000).mapToObj(term::formatted).collect(joining(" or "));

    assertThat(ask("", "inventory[certname] { " + terms + " }").findValuesAsText("certname"))
        .containsExactly("or4999");
  }

  @Test
  void deepNestingIsRefused() {
    int depth = 100_000;
    String pql = "nodes { " + "(".repeat(depth) + "certname = 'a'" + ")".repeat(depth) + " }";
    String ast = "[\"not\",".repeat(depth) + "[\"=\",\"certname\",\"a\"]" + "]".repeat(depth);

    for (Call call :
        List.of(
            query("", pql),
            query("/nodes", ast),
            Call.post("/pdb/query/v4/nodes", JSON, "{\"query\": " + ast + "}"),
            facts("deep", "{\"deep\": " + ast + "}"))) {
      Reply reply = admin.send(call);
      assertThat(reply.status()).isEqualTo(400);
      assertThat(reply.text()).containsIgnoringCase("nest");
    }
  }

  private static List<?> or(Stream<? extends List<?>> terms) {
    return Stream.concat(Stream.of("or"), terms).toList();
  }

  private JsonNode ask(String route, Object query) {
    return admin.send(query(route, query)).orThrow().json();
  }
}
