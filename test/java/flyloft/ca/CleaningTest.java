package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.archive.Sample;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Test;

/** What provisioning tools need of the CA. */
class CleaningTest extends CaFixture {
  @Test
  void withTheSettingRemovingACertificateRevokesItAndDeactivatesItsNode() {
    TestServer server = server("ca.clean-deactivates-node: true").startQuickly();
    try (TestApi api = new TestApi(server.settings)) {
      Sender admin = api.user("admin", "*");
      List<X509CertificateHolder> issued =
          Stream.of("deleted", "cleaned", "revoked", "unknown")
              .map(name -> server.enrol(name + ".example.test"))
              .toList();
      server.send(CaCalls.submit(Csrs.of("requested.test"))).orThrow();
      Stream.of(
              "deleted.example.test",
              "cleaned.example.test",
              "revoked.example.test",
              "requested.test")
          .forEach(
              name -> api.services.inventory().apply(Sample.facts(name, Instant.now()).command()));

      server.send(CaCalls.delete("deleted.example.test")).orThrow();
      admin.send("DELETE /certificates/cleaned.example.test").ok();
      server.send(CaCalls.revoke("revoked.example.test")).orThrow();
      server.send(CaCalls.delete("unknown.example.test")).orThrow();
      server.send(CaCalls.delete("requested.test")).orThrow();

      assertThat(issued).allMatch(server::refuses);
      assertThat(admin.send("GET /nodes").items("name"))
          .containsExactly("requested.test", "revoked.example.test");
      assertThat(
              api.column(
                  "SELECT actor || ' ' || object FROM audit WHERE action = 'node.deactivate'"))
          .containsExactlyInAnyOrder("admin deleted.example.test", "admin cleaned.example.test");
    }
  }

  @Test
  void withoutItTheNodeStays() {
    TestServer server = server("").startQuickly();
    try (TestApi api = new TestApi(server.settings)) {
      X509CertificateHolder issued = server.enrol("web.example.test");
      api.services.inventory().apply(Sample.facts("web.example.test", Instant.now()).command());

      server.send(CaCalls.delete("web.example.test")).orThrow();

      assertThat(server.refuses(issued)).isFalse();
      assertThat(api.user("admin", "*").send("GET /nodes").items("name")).hasSize(1);
    }
  }

  @Test
  void aNameThatARegexLetsSignOthersIsNeverAutosigned() {
    TestServer server = server("").puppetConf("autosign", "true");
    server.authConf.put(
        "rules",
        List.of(
            rule("/puppet-ca/v1/certificate_status", List.of("/cloudbolt.*$/", "portal.test")),
            Map.of(
                "match-request",
                Map.of("path", "/puppet-ca/v1/certificate_status", "method", List.of("get")),
                "allow",
                "/^web/"),
            rule("/puppet/v3/file_content", "/^web/")));
    server.startQuickly();
    List<String> names = List.of("cloudbolt1", "not-cloudbolt.test", "portal.test", "web1.test");

    names.forEach(name -> server.send(CaCalls.submit(Csrs.of(name))).orThrow());

    assertThat(names)
        .map(server::state)
        .containsExactly("requested", "requested", "signed", "signed");
    server.send(CaCalls.sign("cloudbolt1")).orThrow();
  }

  private static Map<String, Object> rule(String path, Object allow) {
    return Map.of("match-request", Map.of("path", path, "type", "path"), "allow", allow);
  }
}
