package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.catalog.PrewarmStore.Job;
import flyloft.endpoints.TestApi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PrewarmStoreTest {
  private static final Target OLD = new Target("production", "old");
  private static final Target NEW = new Target("production", "new");

  private final TestApi api = new TestApi();
  private final Handle db = api.services.database().borrow();
  private final PrewarmStore store = new PrewarmStore(Duration.ofHours(2));

  @AfterEach
  void close() {
    db.close();
    api.close();
  }

  private long node(String name, String... assignments) {
    db.execute(
        "INSERT INTO node (certname, facts_environment, facts_received_at, catalog_received_at)"
            + " VALUES (?, 'production', now() - interval '5 min', now() - interval '5 min')",
        name);
    for (String assignment : assignments) {
      db.execute("UPDATE node SET " + assignment + " WHERE certname = ?", name);
    }
    Asker asker = new Asker(name, true, new byte[0], "", "production", "*/*", Map.of());
    return new LastRequestStore(api.services.keyring())
        .put(db, name, asker, Instant.now(), !name.equals("impure"), name.startsWith("restless"))
        .orElseThrow();
  }

  private List<String> queued(Target target) {
    return api.column(
        "SELECT client FROM prewarm_job JOIN last_request ON id = request_id WHERE generation = '"
            + target.generation()
            + "' ORDER BY 1");
  }

  @Test
  void onlyNodesThatWillAskAgainAndCouldHitAreQueued() {
    node("usual");
    node("impure");
    node("deactivated", "deactivated = now()");
    node("expired", "expired = now()");
    node("silent", "facts_received_at = now() - interval '3 hours'");
    node("moved", "facts_environment = 'staging'");
    node("restless");
    node("restless-but-hit", "catalog_received_at = now() + interval '1 min'");

    store.queueDropped(db, NEW);

    assertThat(queued(NEW)).containsExactly("restless-but-hit", "usual");
  }

  @Test
  void aSweepReadsOnlyTheInputsUnderAChangedTopic() {
    WatchStore watches = new WatchStore(api.services.keyring());
    Input code = new Input("code", List.of(List.of("production")), "1");
    Input keys = new Input("exports", List.of(List.of("Sshkey", "n", "null")), "2");
    long collector = node("collector");
    watches.replace(db, collector, "n", List.of(code, keys, new Input("facts", List.of(), "3")));
    long plain = node("plain");
    watches.replace(db, plain, "n", List.of(code, keys));
    watches.replace(db, plain, "n", List.of(code));
    watches.replace(db, node("unwatched"), "n", List.of());

    assertThat(store.watched(db, NEW, List.of("exports of Sshkey", "hiera"), 0, "", 10))
        .map(row -> watches.open(row.input()))
        .containsExactly(keys);
    assertThat(store.watched(db, NEW, List.of("code"), collector, "code", 10))
        .map(PrewarmStore.Watched::certname)
        .containsExactly("plain");
    store.queue(db, NEW, List.of(plain));
    assertThat(store.watched(db, NEW, List.of("code"), 0, "", 10))
        .map(PrewarmStore.Watched::certname)
        .containsExactly("collector");
  }

  @Test
  void aJobGoesToOneServerWithThatCodeUntilItsClaimLapses() {
    long later = node("later");
    long due = node("due", "facts_received_at = now() - interval '25 min'");
    store.queue(db, NEW, List.of(later, due));

    assertThat(store.claim(db, "old")).isEmpty();
    assertThat(store.claim(db, "new").map(Job::request)).contains(due);
    store.finish(db, store.claim(db, "new").orElseThrow());
    assertThat(store.claim(db, "new")).isEmpty();
    assertThat(store.hasJobs(db, "new")).isTrue();

    db.execute("UPDATE prewarm_job SET claimed_until = claimed_until - interval '6 min'");
    assertThat(store.claim(db, "new").map(Job::request)).contains(due);
  }

  @Test
  void aChangeDuringTheCompileKeepsTheJob() {
    long request = node("n");
    store.queue(db, NEW, List.of(request));
    Job first = store.claim(db, "new").orElseThrow();

    store.queue(db, NEW, List.of(request));
    assertThat(store.claim(db, "new")).isEmpty();
    store.finish(db, first);

    store.finish(db, store.claim(db, "new").orElseThrow());
    assertThat(store.hasJobs(db, "new")).isFalse();
  }

  @Test
  void aDeployTakesOverWhatWasWaiting() {
    store.queue(db, OLD, List.of(node("waiting")));
    node("other");

    store.queueCarriedOver(db, NEW);

    assertThat(queued(NEW)).containsExactly("waiting");
    assertThat(queued(OLD)).containsExactly("waiting");
  }

  @Test
  void aNodeIsWarmedThreeTimesBetweenItsRuns() {
    Job job = new Job(node("collector"), "new", 0);
    for (int count = 0; count < 3; count++) {
      assertThat(store.candidate(db, job)).isPresent();
      store.compiled(db, job, true);
    }
    assertThat(store.candidate(db, job)).isEqualTo(Optional.empty());

    db.execute("UPDATE node SET facts_received_at = now()");
    assertThat(store.candidate(db, job)).isPresent();
    store.compiled(db, job, false);
    assertThat(store.candidate(db, job)).isEmpty();
  }
}
