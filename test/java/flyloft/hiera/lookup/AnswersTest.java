package flyloft.hiera.lookup;

import static flyloft.hiera.lookup.LiveHiera.datum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.hiera.Edit;
import flyloft.hiera.Item;
import flyloft.hiera.Key;
import flyloft.hiera.Level;
import flyloft.hiera.Snapshot;
import flyloft.hiera.model.Model;
import flyloft.hiera.model.Models;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which writes change what a cached catalog was made from. */
class AnswersTest {
  private static final Snapshot BEFORE =
      with(
          Snapshot.empty(new Models()),
          new Level("role/%{facts.role}", 1, ""),
          new Level("common", 0, ""),
          datum("role/web", "port", "80"),
          datum("common", "port", "1"),
          datum("role/web", "conf", "{'a': 1, 'host': '%{facts.fqdn}'}"),
          datum("common", "conf", "{'a': 2, 'b': 3}"),
          datum("common", "name", "'%{facts.fqdn}'"));

  private static Snapshot with(Snapshot snapshot, Item... items) {
    return snapshot.with(Stream.of(items).map(Edit::put).toList());
  }

  private static Session session(Snapshot snapshot) {
    Session session = new Session(snapshot);
    session.scope(List.of("web"));
    return session;
  }

  private static List<List<String>> questions() {
    Session session = session(BEFORE);
    session.options(0, "");
    Stream.of("port", "conf", "name", "absent", "in_yaml").forEach(session::usedOptionsOf);
    Stream.of("port", "name", "absent").forEach(key -> session.answer(0, key, "default"));
    session.answer(0, "conf", "deep");
    return session.questions();
  }

  private static List<String> answers(List<List<String>> questions, Snapshot snapshot) {
    List<String> told = new ArrayList<>();
    Answers.of(questions, snapshot, told::add);
    return told;
  }

  private static boolean recompiles(Item... written) {
    return !answers(questions(), with(BEFORE, written)).equals(answers(questions(), BEFORE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          true;  role/web; port;           81
          true;  role/web; port;           80.0
          true;  role/web; port;           '80'
          false; role/web; port;           80
          false; common;   port;           2
          false; role/db;  port;           2
          false; common;   other;          2
          true;  common;   absent;         null
          false; role/web; name;           '%{facts.fqdn}'
          false; common;   conf;           {'a': 9, 'b': 3}
          true;  common;   conf;           {'a': 2, 'b': 4}
          true;  common;   conf;           {'b': 3, 'a': 2}
          true;  common;   conf;           {'a': '%{lookup(`conf`)}', 'b': 3}
          false; common;   lookup_options; {'other': {'merge': 'deep'}}
          false; common;   lookup_options; {'^other::(a|b)_\\\\w+$': {'merge': 'deep'}}
          false; role/db;  lookup_options; {'port': {'merge': 'unique'}}
          true;  common;   lookup_options; {'in_yaml': {'merge': 'deep'}}
          true;  common;   lookup_options; {'^in_.*': {'merge': 'deep'}}
          true;  common;   lookup_options; {'^other|yaml': {'merge': 'deep'}}
          true;  common;   lookup_options; {'^(?i)IN_YAML': {'merge': 'deep'}}
          true;  common;   lookup_options; {'^[[:alpha:]]n_yaml': {'merge': 'deep'}}
          true;  common;   lookup_options; {'^other(': {'merge': 'deep'}}
          true;  common;   lookup_options; {'%{facts.key}': {'merge': 'deep'}}
          true;  common;   lookup_options; 5
          """)
  void aWriteCountsOnlyIfItCanChangeAnAnswer(boolean counts, String at, String key, String json) {
    assertThat(recompiles(datum(at, key, json))).isEqualTo(counts);
  }

  @Test
  void levelsCountByWhatTheyGiveUnlessTheyNeedANewVariable() {
    assertThat(recompiles(new Level("extra/%{facts.role}", 5, ""))).isFalse();
    assertThat(recompiles(new Level("common", 5, ""))).isTrue();
    assertThat(recompiles(new Level("site/%{facts.site}", 5, ""))).isTrue();
  }

  @Test
  void ofADeclarationOnlyWhatReachesACatalogCounts() {
    Key port = Key.undeclared("port");
    assertThat(recompiles(new Key("port", "Text.", false, "Old.", Map.of(), null))).isFalse();
    assertThat(recompiles(port.withSensitive(true))).isTrue();
    assertThat(recompiles(port.withModel(schema("{\"type\": \"integer\"}")))).isFalse();
    assertThat(recompiles(port.withModel(schema("{\"maximum\": 10}")))).isTrue();
    assertThat(recompiles(Key.undeclared("name").withModel(schema("{\"maxLength\": 9}")))).isTrue();
  }

  @Test
  void theMergedAnswerMustFitItsModel() {
    Session session =
        session(
            with(
                BEFORE,
                Key.undeclared("port").withModel(schema("{\"maximum\": 10}")),
                Key.undeclared("conf").withModel(schema("{\"required\": [\"b\", \"c\"]}"))));

    assertThatThrownBy(() -> session.answer(0, "port", "first"))
        .hasMessageContainingAll("'port'", "'role/web'", "10");
    assertThat(session.answer(0, "conf", "deep")).contains("\"unchecked\":true");
    session.check(0, "conf", "deep", "{\"b\": 1, \"c\": 2}");
    assertThatThrownBy(() -> session.check(0, "conf", "deep", "{\"b\": 1}"))
        .hasMessageContainingAll("'conf'", "role/web", "common");
  }

  @Test
  void theQuestionsOfOneKeyTellWhetherItChanged() {
    Snapshot after =
        with(
            BEFORE,
            datum("common", "absent", "1"),
            datum("common", "lookup_options", "{'in_yaml': {'merge': 'deep'}}"));
    Map<String, List<List<String>>> byKey = Questions.byKey(questions());
    byKey.values().removeIf(rows -> answers(rows, after).equals(answers(rows, BEFORE)));

    assertThat(byKey).containsOnlyKeys("absent", "in_yaml");
  }

  private static Model schema(String json) {
    return new Model(Model.Kind.SCHEMA, json, "");
  }
}
