package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.audit.Actor;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class DeployStoreTest {
  @Test
  void retentionSparesWhatWaitsAndWhatAnyServerServes() {
    try (Database database = Database.open(TestPostgres.settings(""));
        Handle db = database.borrow()) {
      long ended = DeployStore.add(db, Actor.SYSTEM, List.of(Change.EVERYTHING), null);
      long waiting = DeployStore.add(db, Actor.SYSTEM, List.of(Change.EVERYTHING), null);
      db.execute("UPDATE deploy_step SET finished_at = now() WHERE deploy_id = ?", ended);
      db.execute(
          """
          UPDATE deploy SET created_at = '2020-01-01';
          INSERT INTO server VALUES ('one', '', '', now(), now(), true);
          INSERT INTO deploy_server VALUES ('one');
          INSERT INTO code_environment VALUES ('live', 1, 1, 'live', 'c', NULL, '2020-01-01'),
            ('gone', 2, 1, NULL, NULL, NULL, '2020-01-01'),
            ('lingering', 3, 1, NULL, NULL, NULL, '2020-01-01'), ('lately', 4, 1, NULL, NULL, NULL, now());
          INSERT INTO code_served VALUES ('one', 'gone', 2, true, NULL, ''), ('one', 'lingering', 1, true, 'c', '')
          """);

      DeployStore.forgetOlderThan(db, Duration.ofDays(90));

      assertThat(db.select("SELECT id FROM deploy").mapTo(long.class).list())
          .containsExactly(waiting);
      assertThat(CodeStore.targets(db).stream().map(Target::environment))
          .containsExactly("lately", "lingering", "live");
    }
  }
}
