package flyloft.inventory;

import static flyloft.inventory.TestInventory.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.TestPostgres;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentReportTest {
  private static final List<String> ODD_VALUES =
      List.of(
          "null",
          "true",
          "-1",
          "1e300",
          "99999999999999999999",
          "\"\"",
          "\"\\u0000\"",
          "[]",
          "{}",
          "[null]",
          "[[]]",
          "\"9999-12-30T23:59:59Z\"",
          "{\"__ptype\": \"Sensitive\"}");

  private static Report parse(byte[] json) {
    return AgentReport.parse(json, "a", "production", "puppet", NOON);
  }

  @Test
  void onlyResourcesWithEventsOrSkipsAreKept() {
    ObjectNode sent = Reports.report("a", 0);
    assertThat(parse(Json.write(sent)).events())
        .extracting(event -> event.path("resource_title").asText())
        .containsExactly("/b");

    ((ObjectNode) sent.path("resource_statuses").path("File[/a]")).put("skipped", true);
    Report report = parse(Json.write(sent));

    assertThat(report.events())
        .extracting(event -> event.path("status").asText())
        .containsExactly("success", "skipped");
    assertThat(report.payload().path("end_time").asText()).isEqualTo("2030-01-01T00:00:01.623Z");
    assertThat(report.payload().path("metrics"))
        .hasToString("[{\"category\":\"time\",\"name\":\"total\",\"value\":1.5}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      textBlock =
          """
          null                          | ''
          "a\\"b"                       | a"b
          ["a", null, true, 1]          | ["a", nil, true, 1]
          {"k": {"n": []}}              | {"k"=>{"n"=>[]}}
          ["\\n\\u001b#{x} # é"]        | ["\\n\\e\\#{x} # é"]
          [1.0, 0.0001, 0.00001, 1e16]  | [1.0, 0.0001, 1.0e-05, 1.0e+16]
          """)
  void valuesReadAsRubyPrintsThem(String json, String printed) {
    assertThat(RubyText.of(Json.read(json.getBytes(UTF_8)))).isEqualTo(printed);
  }

  @Test
  void damagedBytesAreReadOrRefused() {
    Random random = new Random(7);
    byte[] whole = Json.write(Reports.report("a", 0));
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
      refused += isRefused(() -> parse(damaged)) ? 1 : 0;
    }
    assertThat(refused).isBetween(1000, 2999);
  }

  @Test
  void anOddValueInAnyFieldIsStoredOrRefused() {
    ObjectNode sent = Reports.report("a", 0);
    List<ObjectNode> objects = new ArrayList<>();
    collectObjects(sent, objects);
    int tried = 0;
    int refused = 0;
    try (TestInventory stored = new TestInventory(TestPostgres.settings(""))) {
      for (ObjectNode object : objects) {
        for (var field : object.properties()) {
          JsonNode original = field.getValue();
          for (String odd : ODD_VALUES) {
            field.setValue(Json.read(odd.getBytes(UTF_8)));
            var at = NOON.plusSeconds(tried++);
            byte[] json = Json.write(sent);
            refused +=
                isRefused(() -> stored.apply(AgentReport.parse(json, "a", "e", "p", at))) ? 1 : 0;
          }
          field.setValue(original);
        }
      }
      assertThat(stored.column("SELECT count(*) FROM report"))
          .containsExactly("" + (tried - refused));
    }
    assertThat(refused).isBetween(1, tried - 1);
  }

  private static void collectObjects(JsonNode value, List<ObjectNode> objects) {
    if (value instanceof ObjectNode object) {
      objects.add(object);
    }
    if (value instanceof ContainerNode) {
      value.forEach(inner -> collectObjects(inner, objects));
    }
  }

  private static boolean isRefused(Runnable work) {
    try {
      work.run();
      return false;
    } catch (Problem problem) {
      assertThat(problem.status()).isEqualTo(400);
      return true;
    }
  }
}
