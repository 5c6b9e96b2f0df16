package flyloft.classify;

import static flyloft.classify.GroupTreeTest.json;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server sleeps through a restore, and through fewer, as many or more writes than were lost. */
class RestoredDatabaseTest {
  private static final Settings SETTINGS = TestPostgres.settings("");
  @AutoClose private static final TestApi WRITER = new TestApi(SETTINGS);
  @AutoClose private static final TestApi SLEEPER = new TestApi(SETTINGS);

  private final UUID kept = UUID.randomUUID();

  private static void write(UUID id, int value) {
    Classifier classifier = WRITER.services.classifier();
    String data = "{'v': " + value + "}";
    classifier
        .groups(Caller.unlimited(Actor.SYSTEM), Optional.empty())
        .put(
            Group.blank(id, id.toString(), Group.ROOT_ID)
                .withContent(new Content(json("{}"), json("{}"), json(data))));
    classifier.externalData().replace(Actor.SYSTEM, id.toString(), json(data));
  }

  private static void onEachTable(String statement) {
    for (String table : new String[] {"change_version", "node_group", "node_document"}) {
      WRITER.services.database().run(db -> db.execute(statement.replace("$t", table)));
    }
  }

  private void assertKept(int value) {
    Classifier classifier = SLEEPER.services.classifier();
    assertThat(classifier.tree().get(kept).content().variables().path("v").asInt())
        .isEqualTo(value);
    assertThat(classifier.externalData().of(kept.toString()).path("v").asInt()).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void whatTheRestoreLostIsForgotten(int laterWrites) {
    UUID lost = UUID.randomUUID();
    write(kept, 1);
    onEachTable("CREATE TABLE saved_$t AS TABLE $t");
    write(kept, 2);
    write(lost, 2);
    assertKept(2);

    onEachTable("DELETE FROM $t; INSERT INTO $t TABLE saved_$t; DROP TABLE saved_$t");
    for (int i = 0; i < laterWrites; i++) {
      write(UUID.randomUUID(), i);
    }

    assertKept(1);
    assertThat(SLEEPER.services.classifier().tree().find(lost)).isEmpty();
    assertThat(SLEEPER.services.classifier().externalData().of(lost.toString())).isEmpty();
  }
}
