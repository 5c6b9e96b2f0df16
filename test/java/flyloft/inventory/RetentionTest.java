package flyloft.inventory;

import static flyloft.inventory.TestInventory.NOON;
import static flyloft.inventory.TestInventory.catalog;
import static flyloft.inventory.TestInventory.facts;
import static flyloft.inventory.TestInventory.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.http.Problem;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RetentionTest {
  @AutoClose private final TestInventory stored = new TestInventory(TestPostgres.settings(""));

  private static Instant day(double days) {
    return NOON.plus(Duration.ofHours((long) (days * 24)));
  }

  private void collect(double days, String settings) {
    new Retention(
            RetentionSettings.from(Settings.parse("retention { " + settings + " }")),
            stored.database,
            Clock.fixed(day(days), ZoneOffset.UTC))
        .runAll();
  }

  @Test
  void aSilentNodeExpiresAndIsLaterPurged() {
    stored.apply(catalog("silent", NOON, "@@x"));
    stored.apply(catalog("exempt", NOON, "@@y"));
    stored.apply(new Expiration("exempt", NOON, false));
    stored.apply(facts("busy", day(6), "{}"));
    long version = stored.inventory.exports().version("Notify");

    collect(8, "node-ttl: 0s");
    assertThat(stored.exportedTitles()).hasSize(2);
    collect(8, "");

    assertThat(stored.column("SELECT certname FROM node WHERE expired IS NOT NULL"))
        .containsExactly("silent");
    assertThat(stored.exportedTitles()).containsExactly("exempt @@y");
    assertThat(stored.inventory.exports().version("Notify")).isGreaterThan(version);

    collect(23, "");
    assertThat(stored.column("SELECT certname FROM node ORDER BY 1"))
        .containsExactly("busy", "exempt");
    assertThat(stored.column("SELECT title FROM resource")).containsExactly("@@y");
    assertThat(
            stored.column(
                "SELECT concat_ws(' ', via, action) FROM audit WHERE object = 'silent' ORDER BY id"))
        .containsExactly("system node.expire", "system node.purge");
  }

  @Test
  void aDayGoesWhenAllOfItIsTooOld() {
    stored.apply(report("old", NOON, true));
    stored.apply(report("new", day(1), true));

    collect(14.25, "node-ttl: 0s, resource-events-ttl: 13d");
    assertThat(stored.column("SELECT count(*) FROM report")).containsExactly("2");
    assertThat(stored.column("SELECT count(*) FROM event")).containsExactly("1");

    collect(14.5, "node-ttl: 0s");
    assertThat(stored.column("SELECT sum(reports) FROM report_count")).containsExactly("1");
    assertThat(stored.column("SELECT certname FROM node WHERE report_hash IS NOT NULL"))
        .containsExactly("new");
    assertThat(stored.apply(report("old", NOON, false))).isTrue();
  }

  @Test
  void historyKeepsItsResourcesUntilItGoes() {
    stored.apply(catalog("a", NOON, "old"));
    stored.apply(catalog("a", day(1), "new"));

    collect(5, "node-ttl: 0s");
    assertThat(stored.column("SELECT title FROM resource")).hasSize(2);
    collect(5, "node-ttl: 0s, history-ttl: 2d");
    assertThat(stored.column("SELECT title FROM resource")).containsExactly("new");
  }

  @Test
  void aRunningQueryOnlyPutsOffTheDrop() {
    stored.apply(report("a", NOON, false));
    try (Handle reader = stored.database.borrow()) {
      reader.useTransaction(
          tx -> {
            tx.createQuery("SELECT count(*) FROM report").mapTo(long.class).one();
            collect(20, "node-ttl: 0s");
          });
    }
    assertThat(stored.column("SELECT report_status FROM node")).containsExactly("unchanged");

    collect(20, "node-ttl: 0s");
    assertThat(stored.column("SELECT count(*) FROM report")).containsExactly("0");
  }

  @Test
  void eventsMayNotOutliveTheirReports() {
    assertThatThrownBy(() -> collect(0, "resource-events-ttl: 15d"))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining("resource-events-ttl");
  }

  @Test
  void aWrongClockCannotAddDaysWithoutEnd() {
    for (int days = 1; days <= 101; days++) {
      stored.apply(facts("ahead", day(days), "{\"v\": " + days + "}"));
    }

    assertThatThrownBy(() -> stored.apply(facts("ahead", day(102), "{}")))
        .isInstanceOfSatisfying(Problem.class, far -> assertThat(far.status()).isEqualTo(400))
        .hasMessageContaining("producer_timestamp is on 2030-04-22");
    stored.apply(facts("punctual", NOON, "{}"));
    assertThat(stored.apply(facts("punctual", day(1), "{\"v\": 1}"))).isTrue();
  }

  @Test
  void theNodesCountersFollowEveryChange() {
    String counted =
        """
        SELECT concat_ws(' ', active, has_catalog, catalog_environment, sum(nodes)) FROM node_count
        GROUP BY active, has_catalog, catalog_environment HAVING sum(nodes) <> 0
        """;
    List.of("a", "b", "c").forEach(certname -> stored.apply(catalog(certname, NOON, "x")));
    stored.apply(facts("bare", NOON, "{}"));
    Catalog same = (Catalog) catalog("a", day(6), "x");
    CatalogHeader moved = new CatalogHeader("test", null, "1", null, null, null, null);
    stored.apply(new Catalog("a", day(6), moved, same.digest(), same.content()));
    stored.apply(new Deactivation("b", day(1)));
    assertThat(stored.column(counted))
        .containsExactlyInAnyOrder("t t test 1", "t t production 1", "f t production 1", "t f 1");

    collect(8, "");
    stored.apply(facts("c", day(9), "{}"));
    stored.inventory.delete("b");
    assertThat(stored.column(counted))
        .containsExactlyInAnyOrder("t t test 1", "t t production 1", "f f 1");
  }
}
