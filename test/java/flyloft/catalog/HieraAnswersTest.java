package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.db.Versions;
import flyloft.endpoints.TestApi;
import flyloft.hiera.Snapshot;
import flyloft.hiera.lookup.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

class HieraAnswersTest {
  /** No notification runs here, so only the version that a request reads can tell of a write. */
  @Test
  void aWriteOnOneServerChangesTheNextDigestOnAnother() {
    Settings settings = TestPostgres.settings("");
    try (TestApi one = new TestApi(settings);
        TestApi other = new TestApi(settings)) {
      TestApi.Sender writer = one.user("writer", "hiera:write");
      HieraAnswers answers = new HieraAnswers(other.services.hiera().snapshots()::at);
      String before = "";
      for (int round = 0; round < 100; round++) {
        String key = round % 2 == 0 ? "asked" : "unrelated";
        writer
            .send(
                "PUT /hiera/value",
                "{'level': 'common', 'key': '%s', 'value': %d}".formatted(key, round))
            .ok();

        Snapshot snapshot = answers.at(new Versions(other.services.database()));
        Session session = new Session(snapshot);
        assertThat(session.answer(session.scope(List.of()), "asked", "first"))
            .isEqualTo("{\"values\":[%d]}", round - round % 2);
        String digest = answers.digest(snapshot, HieraAnswers.named(session.questions()));
        assertThat(digest.equals(before)).isEqualTo(key.equals("unrelated"));
        before = digest;
      }
    }
  }
}
