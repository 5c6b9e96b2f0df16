package flyloft.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.http.Client;
import flyloft.http.EventStream;
import flyloft.jobs.TestJobs.Agent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DispatchTest {
  private static final String WEB = "'rule': 'role = web'";

  @AutoClose private final TestJobs site = new TestJobs("");
  private final Agent web1 = site.agent("web1");
  private final Agent web2 = site.agent("web2");
  private final Agent web3 = site.agent("web3");

  @Test
  void aRunGoesToOneProcessOnlyHoweverManyAsk() {
    long job = site.start(WEB);
    List<Agent> twins = Stream.generate(() -> site.agent("web1")).limit(12).toList();
    List<Agent> winners = twins.parallelStream().filter(Agent::gets).toList();
    assertThat(winners).hasSize(1);
    assertThat(winners.get(0).gets()).as("its first answer may have been lost").isTrue();
    assertThat(site.agent("db1").gets()).isFalse();

    winners.get(0).end("succeeded");
    winners.get(0).end("failed");
    assertThat(twins).noneMatch(Agent::gets);
    assertThat(site.states(job))
        .isEqualTo(Map.of("web1", "succeeded", "web2", "waiting", "web3", "waiting"));
  }

  @Test
  void noMoreRunAtOnceThanAllowedAndFailuresStopTheRest() {
    long job = site.start(WEB + ", 'concurrency': 1, 'max_failures': 2");
    assertThat(web1.gets()).isTrue();
    assertThat(web2.gets()).isFalse();
    web1.end("failed");
    assertThat(web2.gets()).isTrue();
    web2.end("refused");
    assertThat(web3.gets()).isFalse();
    assertThat(site.states(job))
        .isEqualTo(Map.of("web1", "failed", "web2", "refused", "web3", "skipped"));
    assertThat(site.state(job)).isEqualTo("failed");
  }

  @Test
  void aBatchWaitsForTheWholeOfTheLastAndThePause() {
    long job = site.start(WEB + ", 'batch_size': 2, 'batch_pause': '1h'");
    assertThat(web3.gets() && web1.gets()).isTrue();
    web1.end("succeeded");
    assertThat(web2.gets()).isFalse();
    web3.end("succeeded");
    assertThat(web2.gets()).isFalse();
    site.sql("UPDATE job SET last_move = last_move - interval '1 hour'");
    assertThat(web2.gets()).isTrue();
    web2.end("succeeded");
    assertThat(site.state(job)).isEqualTo("succeeded");
    assertThat(site.api.column("SELECT state FROM job")).containsExactly("ended");
  }

  @Test
  void agentsAreRungToBeginAndToStop() {
    EventStream bell = web1.listen();
    EventStream other = site.agent("db1").listen();
    long job = site.start(WEB);
    await().until(() -> bell.poll().contains("event: work"));
    assertThat(site.admin.send("GET /job-agents").items("node")).containsExactly("db1", "web1");
    web1.claim();
    web1.claim();

    site.admin.send("POST /jobs/" + job + "/cancel", "{}").ok();
    await().until(() -> bell.poll().contains("event: work"));
    assertThat(web1.claim().path("cancel").path(0).asText()).isEqualTo(web1.token);
    assertThat(web2.gets()).isFalse();
    assertThat(site.state(job)).isEqualTo("running");
    web1.end("cancelled");
    assertThat(site.state(job)).isEqualTo("cancelled");
    assertThat(other.poll()).isEmpty();

    web1.listen();
    await().until(() -> bell.poll() == null);
    bell.close();
    other.close();
    await().until(() -> site.admin.send("GET /job-agents").items("node").equals(List.of("web1")));
  }

  @Test
  void theDeadlineEndsOnlyTheWaitOfNodesThatAreAway() {
    web2.listen();
    await().until(() -> !site.admin.send("GET /job-agents").items("node").isEmpty());
    long job = site.start(WEB + ", 'concurrency': 1, 'deadline': '1h'");
    web1.claim();
    site.sql("UPDATE job SET started_at = started_at - interval '61 minutes'");
    Progress.sweep(site.jobs.database(), Duration.ofMinutes(10));
    assertThat(site.states(job))
        .isEqualTo(Map.of("web1", "running", "web2", "waiting", "web3", "offline"));
    assertThat(web3.gets()).isFalse();
  }

  @Test
  void aNodeThatHasJustLostItsServerKeepsItsPlace() {
    web1.listen();
    await().until(() -> !site.admin.send("GET /job-agents").items("node").isEmpty());
    long job = site.start("'nodes': ['web1']");
    site.sql("UPDATE job SET started_at = started_at - interval '61 minutes'");
    site.jobs.database().run(db -> AgentStore.disconnectAll(db, "one"));
    Progress.sweep(site.jobs.database(), Duration.ofMinutes(10));
    assertThat(site.states(job)).containsEntry("web1", "waiting");
    site.sql("UPDATE job_agent SET left_at = left_at - interval '4 minutes'");
    Progress.sweep(site.jobs.database(), Duration.ofMinutes(10));
    assertThat(site.states(job)).containsEntry("web1", "offline");
  }

  @Test
  void aNodeThatWasDeactivatedMeanwhileIsPassedOver() {
    site.start(WEB + ", 'concurrency': 1");
    site.sql("UPDATE node SET deactivated = now() WHERE certname = 'web1'");
    EventStream first = web1.listen();
    EventStream second = web2.listen();
    await().until(() -> second.poll().contains("event: work"));
    assertThat(first.poll()).isEmpty();
    assertThat(web1.gets()).isFalse();
  }

  @Test
  void aSilentRunIsLostAndNeverRepeatedButItsLateReportCounts() {
    long job = site.start("'nodes': ['web1']");
    web1.claim();
    site.sql("UPDATE job_run SET started_at = started_at - interval '71 minutes'");
    Progress.sweep(site.jobs.database(), Duration.ofMinutes(10));
    assertThat(site.states(job)).containsEntry("web1", "lost");
    assertThat(web1.gets()).isFalse();
    web1.print(0, "late\n");
    web1.end(5, "succeeded", false);
    assertThat(site.state(job)).isEqualTo("succeeded");
    assertThat(site.log(job, "stdout")).isEqualTo("late\n");
  }

  @Test
  void aNodeReportsOnlyOnItsOwnRunAndOnlyInTheRightForm() {
    long job = site.start("'nodes': ['web1']");
    web1.claim();
    web2.token = web1.token;
    web2.print(0, "forged");
    web2.end("succeeded");
    assertThat(site.states(job)).isEqualTo(Map.of("web1", "running"));
    assertThat(site.log(job, "stdout")).isEmpty();

    Client node = new Client("web1", true, null, "");
    for (String body : List.of("", "[]", "{}", "{\"process\": \"1-1-1-1-1\"}", "[".repeat(9999))) {
      assertThat(site.call(0, node, "POST /claims", body.getBytes(UTF_8)).status()).isEqualTo(400);
    }
    assertThat(site.call(0, node, "POST /claims", new byte[2 << 20]).status()).isEqualTo(413);
    assertThat(
            site.call(0, new Client("web1", false, null, ""), "GET /events", new byte[0]).status())
        .isEqualTo(403);
  }
}
