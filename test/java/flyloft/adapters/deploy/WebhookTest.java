package flyloft.adapters.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.api.Adapter;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.sandbox.Outcome;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebhookTest {
  /** That of the example in GitHub's documentation. */
  private static final String SECRET = "It's a Secret to Everybody";

  private static final String FORM = "application/x-www-form-urlencoded";

  @AutoClose
  private static final TestApi API =
      new TestApi(
          TestPostgres.settings(
              "deploy { enabled: true, remote: x, ignored-branches: [\"bot/\"], webhook-secret: \"%s\" }"
                  .formatted(SECRET)));

  private static final Adapter WEBHOOK = Webhook.adapter(API.services).orElseThrow();
  private static final Sender GITLAB = API.anonymous().with("x-gitlab-token", SECRET);

  @BeforeEach
  void empty() {
    API.services.database().run(db -> db.execute("DELETE FROM deploy"));
  }

  private static int send(Sender sender, String body) {
    String line = "POST /flyloft/deploy/v1/webhook";
    return WEBHOOK.handle(sender.request(line, body.getBytes(UTF_8))).status();
  }

  private static String push(String branch, char after) {
    return "{\"ref\": \"refs/heads/%s\", \"after\": \"%s\"}"
        .formatted(branch, String.valueOf(after).repeat(40));
  }

  private static String hmac(String text) {
    String script = "printf %s \"$1\" | openssl dgst -sha256 -hmac \"$0\" -r";
    return Outcome.run("sh", "-c", script, SECRET, text).orThrow().output().substring(0, 64);
  }

  private static Sender github(String signed) {
    return API.anonymous().with("x-hub-signature-256", "sha256=" + hmac(signed));
  }

  private static Sender gitea(String signed) {
    return github(signed).with("x-gitea-signature", hmac(signed));
  }

  private static String form(String payload) {
    return "payload=" + URLEncoder.encode(payload, UTF_8);
  }

  private static List<String> queue() {
    return API.column(
        """
        SELECT concat_ws(' ', started_by, action, environment)
        FROM deploy JOIN deploy_step ON deploy_id = deploy.id ORDER BY deploy.id
        """);
  }

  @Test
  void eachHostsPushDeploysItsBranch() {
    send(github(push("a", '1')), push("a", '1'));
    send(github(form(push("b", '1'))).with("content-type", FORM), form(push("b", '1')));
    send(gitea(push("c", '1')), push("c", '1'));
    send(gitea(push("d", '1')).with("content-type", FORM), form(push("d", '1')));
    assertThat(send(GITLAB, push("fix/$(id)", '1'))).isEqualTo(202);

    assertThat(queue())
        .containsExactly(
            "github head a",
            "github head b",
            "gitea head c",
            "gitea head d",
            "gitlab head fix___id_");
  }

  @Test
  void nothingHappensWithoutTheSecret() {
    String push = push("a", '1');

    assertThat(send(API.anonymous(), push)).isEqualTo(401);
    assertThat(send(github(push("b", '1')), push)).isEqualTo(403);
    assertThat(send(gitea(push("b", '1')), push)).isEqualTo(403);
    assertThat(send(GITLAB.with("x-gitlab-token", SECRET + "!"), push)).isEqualTo(403);
    assertThat(send(API.anonymous().with("webhook-signature", "v1,"), push)).isEqualTo(403);
    assertThat(send(GITLAB, push + " ".repeat(5 << 20))).isEqualTo(413);
    assertThat(queue()).isEmpty();
  }

  @Test
  void thePublishedExamplesOfSignaturesHold() {
    Sender github =
        API.anonymous()
            .with(
                "x-hub-signature-256",
                "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17");
    assertThat(send(github, "Hello, World!")).as("signed, but no JSON").isEqualTo(400);

    byte[] body = "{\"test\": 2432232314}".getBytes(UTF_8);
    Sender standard =
        API.anonymous()
            .with("webhook-id", "msg_p5jXN8AQM9LWM0D4loKWxJek")
            .with("webhook-timestamp", "1614265330")
            .with("webhook-signature", "v1,old v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    assertThat(
            new Signatures("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
                .verify(standard.request("POST /", body), body, body))
        .isEqualTo("gitlab");
  }

  @Test
  void otherEventsAreIgnored() {
    for (String event :
        List.of(
            "{\"zen\": \"ping\"}",
            "[]",
            push("v1", '1').replace("heads", "tags"),
            "{\"ref\": \"a\", \"ref_type\": \"branch\"}",
            push("bot/update", '1'),
            push("never-deployed", '0'))) {
      assertThat(send(GITLAB, event)).as(event).isEqualTo(200);
    }
    assertThat(queue()).isEmpty();
  }

  @Test
  void aDeletedBranchIsPrunedUnlessItIsProtected() {
    List.of("a", "b", "production").forEach(branch -> send(GITLAB, push(branch, '1')));
    String deletion = "{\"ref\": \"b\", \"ref_type\": \"branch\"}";

    send(GITLAB, push("a", '0'));
    send(gitea(deletion).with("x-gitea-event", "delete"), deletion);
    send(GITLAB, push("production", '0'));

    assertThat(queue()).hasSize(5).endsWith("gitlab prune a", "gitea prune b");
  }

  @Test
  void pushesThatWaitShareADeployAndARepeatCountsOnlyAfterAFailure() {
    "123".chars().forEach(commit -> send(GITLAB, push("a", (char) commit)));
    assertThat(queue()).as("the first may have fetched already").hasSize(2);

    finishAll("deployed");
    send(GITLAB, push("a", '1'));
    assertThat(queue()).hasSize(2);

    finishAll("failed");
    send(GITLAB, push("a", '1'));
    assertThat(queue()).hasSize(3);
  }

  private static void finishAll(String state) {
    API.services
        .database()
        .run(db -> db.execute("UPDATE deploy_step SET state = ?, finished_at = now()", state));
  }
}
