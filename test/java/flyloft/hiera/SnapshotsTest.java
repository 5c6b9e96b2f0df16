package flyloft.hiera;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.db.Versions;
import flyloft.endpoints.TestApi;
import flyloft.http.Json;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
  private final Settings settings = TestPostgres.settings("");
  @AutoClose private final TestApi writer = new TestApi(settings);
  @AutoClose private final TestApi reader = new TestApi(settings);

  private static Edit set(String key, String json) {
    return Edit.put(new Datum("common", key, Values.of(Json.read(json.getBytes(UTF_8)))));
  }

  private void save(Edit... edits) {
    writer.services.hiera().save(Actor.SYSTEM, "", List.of(edits));
  }

  private Snapshot read() {
    return reader.services.hiera().snapshots().at(new Versions(reader.services.database()));
  }

  @Test
  void anotherServerSeesEachWriteWithItsOrderAndTypes() {
    assertThat(read().levels()).containsExactly(new Level("common", 0, ""));
    String json = "{\"z\":1.0,\"a\":[1,null,\"\\u0000\",18446744073709551616],\"m\":false}";

    save(set("k", json), set("s", json), Edit.put(Key.undeclared("s").withSensitive(true)));

    assertThat(Values.text(read().datum("common", "k").value())).isEqualTo(json);
    assertThat(Values.text(read().datum("common", "s").value())).isEqualTo(json);
    save(Edit.remove(Address.ofValue("common", "k")));
    assertThat(read().entry("k")).isNull();
  }

  @Test
  void aWriteLeavesOtherKeysAndOlderSnapshotsAlone() {
    save(set("kept", "1"), set("changed", "1"));
    Snapshot before = read();
    assertThat(read()).isSameAs(before);

    save(set("changed", "2"));

    assertThat(read().entry("kept")).isSameAs(before.entry("kept"));
    assertThat(read().levels()).isSameAs(before.levels());
    assertThat(read().datum("common", "changed").value()).isEqualTo(2L);
    assertThat(before.with(List.of(set("changed", "3"))).datum("common", "changed").value())
        .isEqualTo(3L);
    assertThat(before.datum("common", "changed").value()).isEqualTo(1L);
  }

  @Test
  void aRestoredDatabaseIsReadAnew() {
    save(set("lost", "1"));
    assertThat(read().entry("lost")).isNotNull();
    writer
        .services
        .database()
        .run(
            db ->
                db.execute(
                    """
                    DELETE FROM hiera_revision WHERE version > 0;
                    DELETE FROM hiera_change WHERE version > 0;
                    DELETE FROM change_version WHERE topic = 'hiera'
                    """));

    save(set("a", "1"));
    save(set("b", "1"));

    assertThat(read().entries()).map(it -> it.key().name()).containsExactlyInAnyOrder("a", "b");
  }
}
