package flyloft.inventory;

import static flyloft.inventory.TestInventory.NOON;
import static flyloft.inventory.TestInventory.facts;
import static flyloft.inventory.TestInventory.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.TestPostgres;
import flyloft.http.Problem;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FactStorageTest {
  private static final String NODE = "o'brien.example.test";

  @AutoClose
  private final TestInventory stored =
      new TestInventory(
          TestPostgres.settings("inventory.facts-blocklist: [secret, \"/^ec2_.*/\"]"));

  private boolean save(int minute, String values) {
    return stored.apply(facts(NODE, NOON.plusSeconds(60L * minute), values));
  }

  private ObjectNode found() {
    return stored.inventory.findFacts(NODE).orElseThrow().values();
  }

  private List<String> queryable() {
    return stored.column(
        """
        SELECT name || '=' || CAST(coalesce(value, facts -> name) AS text)
        FROM fact JOIN volatile_facts USING (node_id) ORDER BY name COLLATE "C"
        """);
  }

  @Test
  void volatileFactsAreWrittenWithoutTheStableOnes() {
    save(0, "{\"z\": 1, \"uptime\": \"1 day\", \"a\": null}");
    String versions = "SELECT xmin FROM stable_facts UNION ALL SELECT xmin FROM fact";
    List<String> before = stored.column(versions);

    save(1, "{\"z\": 1, \"uptime\": \"2 days\", \"a\": null}");

    assertThat(stored.column(versions)).isEqualTo(before);
    assertThat(found()).hasToString("{\"z\":1,\"uptime\":\"2 days\",\"a\":null}");
    assertThat(queryable()).containsExactly("a=null", "uptime=\"2 days\"", "z=1");
    assertThat(stored.column("SELECT name FROM fact_change")).isEmpty();
  }

  @Test
  void stableChangesMakeAHistory() {
    save(0, "{\"kept\": 1, \"gone\": true, \"changed\": [1], \"uptime\": 1}");
    save(1, "{\"kept\": 1, \"added\": \"x\", \"changed\": [2], \"memory\": 2}");

    assertThat(queryable()).containsExactly("added=\"x\"", "changed=[2]", "kept=1", "memory=2");
    assertThat(
            stored.column(
                "SELECT format('%s %s>%s', name, old_value, new_value) FROM fact_change ORDER BY 1"))
        .containsExactly("added >\"x\"", "changed [1]>[2]", "gone true>");
  }

  @Test
  void olderFactsAreIgnoredUnlessTheyAreLive() {
    save(5, "{\"a\": 1, \"uptime\": 5}");

    assertThat(save(4, "{\"a\": 1, \"uptime\": 4}")).isFalse();
    assertThat(save(4, "{\"a\": 2}")).isFalse();
    assertThat(queryable()).containsExactly("a=1", "uptime=5");
    assertThat(save(5, "{\"a\": 3}")).isTrue();

    stored.inventory.saveLive(facts(NODE, NOON, "{\"a\": 4}"));
    assertThat(queryable()).containsExactly("a=4");
  }

  @Test
  void blockedFactsAreNotStored() {
    save(0, "{\"secret\": 1, \"secrets\": 2, \"ec2_userdata\": 3}");

    assertThat(found()).hasToString("{\"secrets\":2}");
  }

  @Test
  void whatPostgresCannotHoldStillReachesACompile() {
    String values =
        "{\"nul\\u0000key\": \"a\\u0000b\", \"uptime\": \"half \\ud800 🎭\", \"a.\\\"b'\": 1}";
    save(0, values);

    assertThat(found()).isEqualTo(json(values));
    assertThat(queryable()).containsExactly("a.\"b'=1", "nul�key=\"a�b\"", "uptime=\"half � 🎭\"");
  }

  @Test
  void namesThatDifferOnlyInWhatPostgresCannotHoldAreStored() {
    save(0, "{\"a\\u0000\": 1, \"a\\ufffd\": 2}");

    assertThat(found()).hasSize(2);
    assertThat(queryable()).containsExactly("a�=1", "a� (2)=2");
  }

  @Test
  void invalidUtf8IsReplaced() {
    String payload =
        TestInventory.payload(NODE, NOON).set("values", json("{\"a\": \"café\"}")).toString();

    stored.apply(CommandType.REPLACE_FACTS.parse(5, payload.getBytes(ISO_8859_1), NOON));

    assertThat(queryable()).containsExactly("a=\"caf�\"");
  }

  @Test
  void hugeIntegersAndMegabyteValuesAreKeptWhole() {
    String number = "9".repeat(400);
    String text = "x".repeat(5 << 20);
    save(0, "{\"big\": %s, \"long\": \"%s\", \"memory\": \"%2$s\"}".formatted(number, text));

    assertThat(queryable())
        .containsExactly("big=" + number, "long=\"" + text + "\"", "memory=\"" + text + "\"");
    assertThat(found().path("big").bigIntegerValue()).hasToString(number);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e999", "-1e999999", "1e-999999"})
  void numbersBeyondADoubleNeverFailInPostgres(String number) {
    String payload =
        TestInventory.payload(NODE, NOON)
            .set("values", json("{\"a\": 0}"))
            .toString()
            .replace(":0}", ":" + number + "}");

    assertThat(stored.apply(CommandType.REPLACE_FACTS.parse(5, payload.getBytes(ISO_8859_1), NOON)))
        .isTrue();
  }

  @Test
  void aFactPastALimitIsRefusedByName() {
    String payload = TestInventory.payload(NODE, NOON).set("values", json("{\"a\": 0}")).toString();
    byte[] endless = payload.replace(":0}", ":" + "9".repeat(5000) + "}").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> CommandType.REPLACE_FACTS.parse(5, endless, NOON))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("/values/a");
    assertThatThrownBy(() -> save(0, "{\"" + "n".repeat(801) + "\": 1}"))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("nnnn...' is longer than 800");
  }

  @Test
  void theLongestNameFitsTheIndex() {
    StringBuilder name = new StringBuilder();
    new Random(1).ints(800, 0x4e00, 0x9fff).forEach(name::appendCodePoint);

    assertThat(save(0, "{\"" + name + "\": 1}")).isTrue();
  }

  @Test
  void packagesAreReplaced() {
    for (String version : List.of("1", "2")) {
      ObjectNode payload = TestInventory.payload(NODE, NOON).set("values", json("{}"));
      payload.setAll(
          json(
              "{\"package_inventory\": [[\"a\", \"1\", \"apt\"], [\"b\", \"%s\", \"apt\"]]}"
                  .formatted(version)));
      stored.apply(TestInventory.parse(CommandType.REPLACE_FACTS, payload));
    }

    assertThat(stored.column("SELECT name || version FROM package ORDER BY 1"))
        .containsExactly("a1", "b2");
  }
}
