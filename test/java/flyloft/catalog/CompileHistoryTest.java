package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.catalog.LastCompileStore.Account;
import flyloft.db.Database;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CompileHistoryTest {
  @AutoClose private static final TestApi API = new TestApi();
  private static final Database DATABASE = API.services.database();
  private static final Sender ADMIN = API.user("admin", "*");

  private final LastCompileStore store = new LastCompileStore(API.services.keyring());

  private void compiled(String node, String uncacheable, Boolean harmless, List<Reading> read) {
    Account account = new Account("facts", 7, List.of(), uncacheable, List.of());
    DATABASE.run(
        db -> {
          db.execute("INSERT INTO node (certname) VALUES (?) ON CONFLICT DO NOTHING", node);
          store.put(db, node, "production", account, harmless, read);
        });
  }

  private Optional<String> objection(String node) {
    return DATABASE.query(db -> store.objection(db, node, "production"));
  }

  @Test
  void aFailureKeepsWhatWasKnownOfTheNode() {
    compiled("n", "", true, List.of(new Reading("facts", "$os", 1, null)));
    compiled("n", "failed", null, null);

    assertThat(objection("n")).isEmpty();
    assertThat(ADMIN.send("GET /cache/nodes/n").ok().get("facts")).hasToString("[\"$os\"]");
    compiled("n", "clock", false, List.of());
    assertThat(objection("n")).contains("uncacheable: clock");
    assertThat(objection("stranger")).isPresent();
  }

  @Test
  void explainingStaysWithinBothGrants() {
    compiled("mine", "", true, List.of());
    compiled("theirs", "", true, List.of());
    Sender ann = API.user("ann", "cache:read if name = mine", "nodes:read");

    ann.send("GET /cache/nodes/mine").ok();
    ann.send("GET /cache/nodes/mine?environment=other").refused(404, "no compile");
    ann.send("GET /cache/nodes/theirs").refused(404, "No information");
    API.user("bob", "cache:read").send("GET /cache/nodes/mine").refused(403, "nodes:read");
  }

  @Test
  void onlyWhatBothCompilesReadCanBeTheCause() {
    List<Reading> before =
        List.of(
            new Reading("code", "a.yaml", 1, Map.of("k", 1, "gone", 1)),
            new Reading("code", "b.yaml", 1, Map.of("k", 1)),
            new Reading("facts", "$old", 1, null));
    List<Reading> after =
        List.of(
            new Reading("code", "a.yaml", 2, Map.of("k", 1, "new", 1)),
            new Reading("code", "b.yaml", 2, Map.of("k", 1)),
            new Reading("facts", "$new", 2, null));

    assertThat(Reading.changes(before, after).stream().map(Reading.Change::describe))
        .containsExactly("code: a.yaml (gone, new)");
  }

  @Test
  void eachKindOfReadHasItsOwnName() {
    List<String> kinds = List.of("var", "ivar", "hidden", "has", "keys", "in", "prefix", "bound");

    assertThat(kinds.stream().map(kind -> Readings.variable(List.of(kind, "facts", "os"))))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.contains("facts.os"));
  }

  @Test
  void costsAreRankedAndMinorCausesBecomeOne() {
    List<String> many = IntStream.range(0, 300).mapToObj(n -> "file" + n).toList();
    DATABASE.run(
        db -> {
          CompileCostStore.charge(db, "a", "production", "code", many, 10);
          CompileCostStore.charge(db, "a", "production", "facts", List.of("$slow"), 9000);
          CompileCostStore.charge(db, "a", "production", "facts", List.of("$x", "$x"), 500);
          CompileCostStore.charge(db, "b", "production", "facts", List.of("$x"), 1500);
        });

    assertThat(ADMIN.send("GET /cache/top?limit=2").items("cause")).containsExactly("$slow", "$x");
    assertThat(ADMIN.send("GET /cache/top?by=compiles&limit=1").ok().at("/items/0").toString())
        .contains("\"compiles\":2,\"seconds\":2", "\"example\":\"b\"");

    DATABASE.run(db -> db.execute("UPDATE compile_cost SET hour = hour - interval '3 hours'"));
    new CompileHistory(DATABASE, API.services.keyring(), API.services.inventory().secrets()).trim();
    assertThat(API.column("SELECT count(*) || ' ' || sum(compiles) FROM compile_cost"))
        .containsExactly("201 303");
    assertThat(ADMIN.send("GET /cache/top?last=1h").items("cause")).isEmpty();
  }
}
