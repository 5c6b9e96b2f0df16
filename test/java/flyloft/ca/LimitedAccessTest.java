package flyloft.ca;

import static flyloft.ca.CaCalls.submit;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.ca.x509.PuppetOids;
import flyloft.config.Settings;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.inventory.Facts;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A caller whose grants on certificates have a rule. */
class LimitedAccessTest extends CommandFixture {
  private static final String RULE = " if trusted.extensions.pp_role = web";

  @AutoClose
  private final TestApi api =
      new TestApi(
          Settings.parse(
              hocon(
                  "puppetdb.allow-read: [board.test], secrets.compilers: [old.test],"
                      + " deploy.allow: [code.test]")));

  private final Sender web =
      api.user("web", "certificates:read" + RULE, "certificates:write" + RULE);
  private TestServer server;

  @BeforeEach
  void start() {
    List<Object> allowed =
        List.of("*", "$1", "deploy.test", Map.of("certname", "*.ops.test"), "/^ci\\d+[.]/");
    server = server(settings);
    server.authConf.put("rules", List.of(Map.of("allow", allowed)));
    server
        .caConf("allow-subject-alt-names", true)
        .caConf("allow-authorization-extensions", true)
        .caConf("certificate-status", Map.of("client-whitelist", List.of("portal.test")))
        .startQuickly();
  }

  private void node(String name, String role) {
    ObjectNode trusted = Json.MAPPER.createObjectNode();
    trusted.putObject("extensions").put("pp_role", role);
    api.services
        .inventory()
        .apply(
            new Facts(name, Json.MAPPER.createObjectNode(), trusted, Instant.now())
                .toCommand("e", "p"));
  }

  private static Csrs csr(String name) {
    return Csrs.of(name).extension(Csrs.PP_ROLE, "web");
  }

  private List<Answer> tryAll(String name) {
    return Stream.of(
            "GET /certificates/%s",
            "GET /certificates/%s?request=true",
            "GET /certificates?search=%s",
            "POST /certificates/%s/sign",
            "POST /certificates/%s/revoke",
            "DELETE /certificates/%s/request",
            "DELETE /certificates/%s")
        .map(line -> web.send(line.formatted(name)))
        .toList();
  }

  @Test
  void whatIsOutsideTheRuleLooksLikeWhatDoesNotExist() {
    List<String> names =
        List.of("db.example.test", "db.test", "nodeless.example.test", "nodeless.test");
    List<List<Answer>> before = names.stream().map(this::tryAll).toList();
    node("db.example.test", "db");
    node("db.test", "db");
    names.forEach(name -> server.send(submit(csr(name))).orThrow());
    newEntries(server.database);

    assertThat(names.stream().map(this::tryAll).toList()).isEqualTo(before);
    assertThat(before.get(0))
        .map(Answer::status)
        .containsExactly(404, 404, 200, 404, 404, 404, 404);
    assertThat(names)
        .map(server::state)
        .containsExactly("signed", "requested", "signed", "requested");
    assertThat(newEntries(server.database)).isEmpty();
  }

  @Test
  void aNodeInTheRuleCanBeEnrolledAgainUntilItLeaves() {
    List.of("a.test", "c.test").forEach(name -> node(name, "web"));
    List.of("a.test", "b.test", "c.test", "d.test")
        .forEach(name -> server.send(submit(csr(name).altNames("DNS:" + name))).orThrow());
    Answer first = web.send("GET /certificates?limit=1");
    Answer last = web.send("GET /certificates?limit=1&cursor=" + first.ok().get("next").asText());
    assertThat(List.of(first.items("name"), last.items("name")))
        .hasToString("[[a.test], [c.test]]");
    assertThat(last.ok().get("next").isNull()).isTrue();

    web.send("POST /certificates/a.test/sign").ok();
    web.send("POST /certificates/a.test/revoke").ok();
    assertThat(server.state("a.test")).isEqualTo("revoked");
    web.send("DELETE /certificates/a.test").ok();
    node("c.test", "db");
    web.send("POST /certificates/c.test/sign").refused(404, "no request");
  }

  @Test
  void aRuleSignsNothingThatTheNodeDidNotHave() {
    Map.of(
            csr("a.test").altNames("DNS:puppet"), "alt names",
            csr("b.test").altNames("IP:192.0.2.9"), "alt names",
            csr("c.test").extension(Csrs.PP_AUTH_ROLE, "admin"), "authorization extension",
            csr("d.test").extension(PuppetOids.CLI_AUTH.getId(), "true"), "authorization extension",
            csr("e.test").extension(Csrs.PP_ZONE, "vault"), "other extensions",
            csr("f.test").extension(Csrs.PP_ZONE, "\0"), "other extensions",
            Csrs.of("g.test").extension(Csrs.PP_ROLE, "db"), "other extensions",
            Csrs.of("h.test"), "other extensions")
        .forEach(
            (csr, why) -> {
              node(csr.name, "web");
              server.send(submit(csr)).orThrow();
              web.send("POST /certificates/" + csr.name + "/sign").refused(403, why);
              assertThat(server.state(csr.name)).isEqualTo("requested");
            });
    web.send("POST /certificates/h.test/sign", "{'ttl': '50y'}").refused(403, "life");
  }

  @Test
  void aRuleNeverReachesANameThatCarriesAuthority() {
    run("user add alice --certname alice.test");
    run("ca infra add proxy.test");
    run("ca generate --key-type ec --certname rescue.test --ca-client --out", dir);

    for (String name :
        List.of(
            "alice.test",
            "proxy.test",
            "board.test",
            "old.test",
            "code.test",
            "portal.test",
            "deploy.test",
            "a.ops.test",
            "ci7.test",
            "puppet",
            "puppet.")) {
      node(name, "web");
      server.send(submit(csr(name))).orThrow();
      web.send("POST /certificates/" + name + "/sign").refused(403, "without a rule");
    }
    for (String name : List.of("server1", "rescue.test")) {
      node(name, "web");
      web.send("POST /certificates/" + name + "/revoke").refused(403, "without a rule");
      web.send("DELETE /certificates/" + name).refused(403, "without a rule");
      assertThat(web.send("GET /certificates/" + name).ok().get("state").asText())
          .isEqualTo("signed");
    }
  }
}
