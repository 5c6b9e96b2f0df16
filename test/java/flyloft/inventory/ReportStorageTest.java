package flyloft.inventory;

import static flyloft.inventory.TestInventory.NOON;
import static flyloft.inventory.TestInventory.report;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.db.TestPostgres;
import flyloft.http.Json;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReportStorageTest {
  @AutoClose private final TestInventory stored = new TestInventory(TestPostgres.settings(""));

  private List<String> counts() {
    return stored.column(
        "SELECT status || ' ' || sum(reports) FROM report_count GROUP BY status ORDER BY 1");
  }

  @Test
  void unchangedRunsShareTheirTextAndGetItBackWhole() {
    List<Report> reports =
        IntStream.range(0, 3).mapToObj(n -> report("a", NOON.plusSeconds(n), false)).toList();
    reports.forEach(stored::apply);

    List<ReportText.Unpacked> texts =
        stored.database.query(
            db ->
                db.createQuery(
                        "SELECT template, numbers FROM report JOIN report_text ON key = text_key"
                            + " ORDER BY produced_at")
                    .map((row, unused) -> ReportText.unpack(row.getBytes(1), row.getBytes(2)))
                    .list());
    assertThat(stored.column("SELECT count(*) FROM report_text")).containsExactly("1");
    assertThat(texts)
        .extracting(text -> Json.read(text.logs()))
        .isEqualTo(reports.stream().map(report -> report.payload().get("logs")).toList());
    assertThat(Json.read(texts.get(2).metrics()))
        .isEqualTo(reports.get(2).payload().get("metrics"));
  }

  @Test
  void aReportIsStoredOnceAndAnOlderOneIsNotTheLatest() {
    assertThat(stored.apply(report("a", NOON, true))).isTrue();
    assertThat(stored.apply(report("a", NOON, true))).isFalse();
    assertThat(stored.apply(report("a", NOON.minus(Duration.ofDays(2)), false))).isTrue();

    assertThat(stored.column("SELECT report_status || ' ' || report_successes FROM node"))
        .containsExactly("changed 1");
    assertThat(counts()).containsExactly("changed 1", "unchanged 1");
    assertThat(stored.column("SELECT concat_ws(' ', resource_title, old_value) FROM event"))
        .containsExactly("/b \"{\\\"time\\\"=>\\\"kept\\\"}\"");
  }

  @Test
  void theFirstReportsOfADayMayArriveTogether() {
    IntStream.range(0, 40)
        .parallel()
        .forEach(n -> stored.apply(report("n" + n % 5, NOON.plus(Duration.ofDays(n / 10)), true)));

    assertThat(counts()).containsExactly("changed 20");
  }

  @Test
  void aDeletedNodeLeavesTheCounts() {
    IntStream.range(0, 10).forEach(n -> stored.apply(report("n" + n, NOON, n == 0)));

    stored.inventory.delete("n0");
    stored.inventory.delete("n1");

    assertThat(counts()).containsExactly("changed 0", "unchanged 8");
    assertThat(stored.column("SELECT status FROM event")).isEmpty();
  }

  @Test
  void anyJsonSurvivesPacking() {
    Random random = new Random(4);
    String alphabet = "0123456789.:+-TZe \"\\\n\u0001é🎭";
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(30), 0, alphabet.length() - 2)
          .forEach(n -> text.append(alphabet.charAt(n)));
      String logs =
          Json.MAPPER.createArrayNode().add(text + "🎭").add(random.nextLong()).toString();
      String metrics = Json.MAPPER.createArrayNode().add(random.nextGaussian() / 1e4).toString();

      ReportText packed = ReportText.pack(logs, metrics);
      ReportText.Unpacked back = ReportText.unpack(packed.template(), packed.numbers());

      assertThat(new String(back.logs(), UTF_8)).isEqualTo(logs);
      assertThat(new String(back.metrics(), UTF_8)).isEqualTo(metrics);
    }
  }
}
