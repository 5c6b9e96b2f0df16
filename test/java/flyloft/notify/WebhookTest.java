package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.ca.CaCalls;
import flyloft.ca.TestServer;
import flyloft.config.Settings;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.inventory.Reports;
import flyloft.notify.MockReceiver.Post;
import flyloft.sandbox.Identity;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhookTest extends NotifyFixture {
  private final MockReceiver hook = receiver();

  private Settings webhook(String events) {
    return settings(
        "hook { url: %s, secret: " + Site.SECRET + ", events: [" + events + "] }", hook);
  }

  private static Announcer announcer(Site site) {
    return new Announcer(
        NotifySettings.from(site.settings, Site.puppet(Map.of())),
        site.database,
        site.inventory.secrets());
  }

  @Test
  void signsTheSpecificationsExample() {
    byte[] body = "{\"test\": 2432232314}".getBytes(UTF_8);

    assertThat(Signer.of(Site.SECRET).get().sign("msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, body))
        .isEqualTo("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
  }

  @Test
  void aFailedRunIsToldSignedAndRedacted() {
    Site site = site(webhook("run.failed"));
    Sender admin = closing(new TestApi(site.settings)).user("admin", "*");
    admin.send("POST /secrets", "{'value': 'the-password', 'scrub': false}").ok();
    ObjectNode failed = Reports.report("web1", 0).put("status", "failed");
    ((ObjectNode) failed.at("/logs/0")).put("level", "err").put("message", "No the-password");
    ((ObjectNode) failed.at("/resource_statuses/File[~1b]/events/0")).put("status", "failure");
    site.report("fine");
    site.report(failed);

    site.startSending().awaitNothingWaits("hook");

    assertThat(hook.fields("/type")).containsExactly("run.failed");
    Post post = hook.accepted.get(0);
    JsonNode data = post.json().path("data");
    assertThat(data.path("errors")).hasToString("[\"No [redacted]\"]");
    assertThat(data.at("/failures/0/resource_title").asText()).isEqualTo("/b");
    assertThat(admin.send("GET /reports/" + data.path("report").asText()).ok().toString())
        .contains("web1");
    long timestamp = Long.parseLong(post.header("webhook-timestamp"));
    assertThat(post.header("webhook-signature"))
        .isEqualTo(
            Signer.of(Site.SECRET)
                .get()
                .sign(post.header("webhook-id"), timestamp, post.body().getBytes(UTF_8)));
  }

  @Test
  void theClusterTellsOnceOfEachRequestEndingAndJob(@TempDir Path dir) {
    Settings settings = webhook("certificate.requested, certificate.expiring, job.ended");
    TestServer ca = closing(new TestServer(settings, dir.resolve("one"))).startQuickly();
    Sender admin = closing(new TestApi(settings)).user("admin", "*");
    List<Site> sites = List.of(site(settings), site(settings));
    KeyPair keys = Identity.newRsaKeys(2048);
    ca.enrol("lasting.example.test");
    for (String name : List.of("waits.test", "brief.test", "revoked.test")) {
      ca.send(CaCalls.submit(name, Identity.signingRequest(name, keys))).orThrow();
    }
    for (String name : List.of("brief.test", "revoked.test")) {
      ca.send(CaCalls.change(name, "{\"desired_state\": \"signed\", \"cert_ttl\": 86400}"))
          .orThrow();
    }
    ca.send(CaCalls.revoke("revoked.test")).orThrow();
    sites.get(0).facts("web1", Map.of());
    admin
        .send(
            "PUT /job-definitions/nap",
            "{'kind': 'command', 'user': 'root', 'command': ['/bin/true']}")
        .ok();
    String order = "{'definition': 'nap', 'nodes': ['web1']}";
    admin.send("POST /jobs/" + admin.send("POST /jobs", order).ok().path("id") + "/cancel").ok();
    admin.send("POST /jobs", order).ok();

    for (Site site : sites) {
      site.startSending().notifier.watchExpiry(ca.ca.expiry(), site.inventory.secrets());
    }
    hook.awaitAccepted(3);
    sites.parallelStream()
        .map(WebhookTest::announcer)
        .forEach(
            again -> {
              again.announceRequests();
              again.announceJobs();
              again.announceEndings(ca.ca.expiry());
            });
    sites.get(0).awaitNothingWaits("hook");

    Map<String, JsonNode> told =
        hook.accepted.stream()
            .map(Post::json)
            .collect(Collectors.toMap(it -> it.path("type").asText(), it -> it.path("data")));
    assertThat(told.get("certificate.requested").path("fingerprint"))
        .isEqualTo(ca.send(CaCalls.status("waits.test")).json().path("fingerprint"));
    assertThat(told.get("certificate.expiring").path("certname").asText()).isEqualTo("brief.test");
    assertThat(told.get("job.ended").path("state").asText()).isEqualTo("cancelled");
    assertThat(told.get("job.ended").path("runs")).hasToString("{\"cancelled\":1}");

    ca.send(CaCalls.delete("waits.test")).orThrow();
    ca.send(CaCalls.submit("waits.test", Identity.signingRequest("waits.test", keys))).orThrow();
    announcer(sites.get(1)).announceRequests();
    hook.awaitAccepted(4);
    assertThat(hook.fields("/data/certname").get(3)).isEqualTo("waits.test");
  }

  @Test
  void theApiShowsPingsAndClears() {
    Settings settings =
        settings(
            "hook { url: %1$s, secret: "
                + Site.SECRET
                + ", events: [job.ended] }\nboard { url: %1$s, reports: yaml }",
            hook);
    Site site = site(settings);
    TestApi api = closing(new TestApi(settings));
    Sender admin = api.user("admin", "*");
    site.report("a");
    admin.send("POST /receivers/hook/ping").ok();
    admin.send("POST /receivers/board/ping").refused(409, "takes reports");
    admin.send("GET /receivers/other").refused(404, "no receiver");

    TestApi.Answer listed = admin.send("GET /receivers");
    assertThat(listed.items("name")).containsExactly("board", "hook");
    assertThat(listed.items("waiting")).containsExactly("1", "1");
    assertThat(listed.json().toString()).doesNotContain("hidden", Site.SECRET);
    assertThat(admin.send("POST /receivers/board/clear").ok().path("dropped").asInt()).isOne();
    site.startSending().awaitNothingWaits("hook");
    assertThat(hook.fields("/type")).containsExactly("ping");
    assertThat(
            api.column(
                "SELECT actor || ' ' || action FROM audit WHERE action LIKE 'rec%' ORDER BY id"))
        .containsExactly("admin receiver.ping", "admin receiver.clear");

    site.notifier.close();
    site.report("b");
    site.database.inTransaction(tx -> ReceiverStore.register(tx, List.of()));
    assertThat(admin.send("GET /receivers").items("state")).containsExactly("removed");
  }
}
