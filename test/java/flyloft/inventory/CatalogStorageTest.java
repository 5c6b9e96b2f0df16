package flyloft.inventory;

import static flyloft.inventory.TestInventory.NOON;
import static flyloft.inventory.TestInventory.catalog;
import static flyloft.inventory.TestInventory.facts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.db.TestPostgres;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CatalogStorageTest {
  private static final Instant LATER = NOON.plusSeconds(60);

  @AutoClose private final TestInventory stored = new TestInventory(TestPostgres.settings(""));

  private List<String> resources() {
    return stored.column(
        """
        SELECT certname || ' ' || title FROM catalog_resource
        JOIN resource ON resource.id = resource_id JOIN node ON node.id = node_id ORDER BY 1
        """);
  }

  private long version() {
    return stored.inventory.exports().version("Notify");
  }

  @Test
  void nodesShareResourcesAndAChangeIsRemembered() {
    stored.apply(catalog("a", NOON, "shared", "old"));
    stored.apply(catalog("b", NOON, "shared"));
    stored.apply(catalog("a", LATER, "shared", "new"));

    assertThat(stored.column("SELECT title FROM resource ORDER BY 1"))
        .containsExactly("new", "old", "shared");
    assertThat(resources()).containsExactly("a new", "a shared", "b shared");
    assertThat(
            stored.column(
                """
                SELECT gone.title || '>' || come.title FROM catalog_change
                JOIN resource AS gone ON gone.id = ANY (removed)
                JOIN resource AS come ON come.id = ANY (added)
                """))
        .containsExactly("old>new");
  }

  @Test
  void anUnchangedCatalogWritesOnlyItsHeader() {
    stored.apply(catalog("a", NOON, "one"));
    List<String> before = stored.column("SELECT xmin FROM catalog_resource");

    stored.apply(catalog("a", LATER, "one"));

    assertThat(stored.column("SELECT xmin FROM catalog_resource")).isEqualTo(before);
    assertThat(stored.column("SELECT catalog_version FROM node")).containsExactly(LATER.toString());
    assertThat(stored.column("SELECT version FROM catalog_change")).isEmpty();
  }

  @Test
  void aCacheHitWritesFactsAndHeaderTogether() {
    for (Instant at : List.of(NOON, LATER)) {
      stored.inventory.saveLive(
          (Factset) facts("a", at, "{\"uptime\": \"" + at + "\"}"),
          (Catalog) catalog("a", at, "x"));
    }

    assertThat(
            stored.column(
                """
                SELECT concat_ws(' ', catalog_version, facts ->> 'uptime',
                  node.xmin = volatile_facts.xmin) FROM node, volatile_facts
                """))
        .containsExactly(LATER + " " + LATER + " t");
  }

  @Test
  void anOlderCatalogIsIgnored() {
    stored.apply(catalog("a", LATER, "new"));

    assertThat(stored.apply(catalog("a", NOON, "old"))).isFalse();
    assertThat(stored.apply(catalog("a", NOON, "new"))).isFalse();
    assertThat(resources()).containsExactly("a new");
  }

  @Test
  void aTitleOfAnyLengthIsStored() {
    String title =
        new Random(1).ints(20_000).mapToObj(Integer::toHexString).collect(Collectors.joining());

    stored.apply(catalog("a", NOON, title));

    assertThat(resources()).containsExactly("a " + title);
  }

  @Test
  void aRefusedCatalogLeavesTheOldOne() {
    stored.apply(catalog("a", NOON, "one"));

    assertThatThrownBy(() -> stored.apply(catalog("a", LATER, "twice", "twice")))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("resources[1].title");
    assertThat(resources()).containsExactly("a one");
  }

  @Test
  void nodesThatArriveTogetherWithTheSameResourcesAreAllStored() {
    String[] titles = IntStream.range(0, 200).mapToObj(n -> "@@" + n).toArray(String[]::new);

    IntStream.range(0, 12)
        .parallel()
        .forEach(n -> stored.apply(catalog("n" + n / 2, NOON, titles)));

    assertThat(resources()).hasSize(1200);
    assertThat(stored.column("SELECT count(*) FROM resource")).containsExactly("200");
  }

  @Test
  void onlyAChangeOfExportsRaisesTheirVersion() {
    stored.apply(catalog("b", NOON, "@@z", "@@y", "local"));
    stored.apply(catalog("a", NOON, "@@x"));
    long before = version();

    stored.apply(catalog("b", LATER, "@@y", "@@z", "other"));
    assertThat(version()).isEqualTo(before);
    assertThat(stored.exportedTitles()).containsExactly("a @@x", "b @@y", "b @@z");

    stored.apply(catalog("b", LATER, "other"));
    assertThat(version()).isGreaterThan(before);
    assertThat(stored.exportedTitles()).containsExactly("a @@x");
  }

  @Test
  void exportsGoWithTheirNodeAndReturnWithIt() {
    stored.apply(catalog("a", NOON, "@@x"));
    assertThat(stored.apply(new Deactivation("a", NOON.minusSeconds(1)))).isFalse();
    long active = version();

    assertThat(stored.apply(new Deactivation("a", LATER))).isTrue();
    stored.apply(facts("a", LATER.minusSeconds(1), "{}"));
    long inactive = version();
    assertThat(inactive).isGreaterThan(active);
    assertThat(stored.exportedTitles()).isEmpty();

    stored.apply(facts("a", LATER.plusSeconds(1), "{}"));
    long revived = version();
    assertThat(revived).isGreaterThan(inactive);
    assertThat(stored.exportedTitles()).containsExactly("a @@x");

    assertThat(stored.inventory.delete("a")).isTrue();
    assertThat(version()).isGreaterThan(revived);
    assertThat(stored.exportedTitles()).isEmpty();
    assertThat(resources()).isEmpty();
  }
}
