package flyloft.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClusterTest {
  private final Database database = Database.open(TestPostgres.settings(""));
  private final Cluster one = new Cluster(database, "one", "1.0", () -> "key");
  private final Cluster two = new Cluster(database, "two", "1.1", () -> "key");
  private final AtomicInteger calls = new AtomicInteger();

  @AfterEach
  void stop() {
    one.close();
    two.close();
    database.close();
  }

  @Test
  void theRegisterShowsWhichServersAreUp() {
    two.close();

    assertThat(one.servers())
        .extracting(Server::name, Server::version, Server::up)
        .containsExactly(tuple("one", "1.0", true), tuple("two", "1.1", false));
  }

  @Test
  void aChangeArrivesWithoutNotifyAndAfterALostConnection() {
    two.changes().subscribe("topic", calls::incrementAndGet);
    database.run(db -> ChangeStore.publish(db, "topic"));
    await().until(() -> calls.get() == 1);

    database.run(
        db ->
            db.execute(
                """
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE query = 'SELECT topic, version FROM change_version';
                UPDATE change_version SET version = version + 1
                """));

    await().until(() -> calls.get() == 2);
  }

  @Test
  void aListenerThatFailsIsCalledAgain() {
    two.changes().subscribe("topic", this::failTheFirstTime);

    database.run(db -> ChangeStore.publish(db, "topic"));

    await().until(() -> calls.get() == 2);
  }

  @Test
  void ofTwoServersOneDoesTheScheduledWork() {
    AtomicInteger later = new AtomicInteger();
    one.scheduler().oncePerCluster("sweep", Duration.ofHours(1), calls::incrementAndGet);
    two.scheduler().oncePerCluster("sweep", Duration.ofHours(1), calls::incrementAndGet);
    one.scheduler().oncePerCluster("after-one", Duration.ofHours(1), later::incrementAndGet);
    two.scheduler().oncePerCluster("after-two", Duration.ofHours(1), later::incrementAndGet);

    await().until(() -> later.get() == 2);

    assertThat(calls).hasValue(1);
  }

  @Test
  void workThatFailedIsStillDueForAnotherServer() {
    one.scheduler().oncePerCluster("sweep", Duration.ofHours(1), this::failTheFirstTime);
    await().until(() -> calls.get() == 1);
    one.close();

    two.scheduler().oncePerCluster("sweep", Duration.ofHours(1), this::failTheFirstTime);

    await().until(() -> calls.get() == 2);
  }

  private void failTheFirstTime() {
    if (calls.incrementAndGet() == 1) {
      throw new IllegalStateException("as the test wants");
    }
  }
}
