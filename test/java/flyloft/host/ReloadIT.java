package flyloft.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;
import static org.awaitility.Awaitility.await;

import flyloft.catalog.Scratch;
import flyloft.inventory.Reports;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class ReloadIT {
  private final Sandbox sandbox = Sandboxes.named("reload");
  private final Scratch scratch = new Scratch(sandbox, Scratch.show("1"));

  @Test
  void aReloadLeaksNothingAndKeepsTheCache() {
    scratch.assertMissThenHit("new", "1");
    List<String> threads = flyloftThreads();
    long watchers = descriptors("inotify");

    for (int reload = 0; reload < 2; reload++) {
      sandbox.reload();
      scratch.assertHit("1");
    }

    assertThat(threads).isNotEmpty();
    await()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () ->
                assertThat(flyloftThreads())
                    .isSubsetOf(threads)
                    .hasSizeLessThanOrEqualTo(threads.size()));
    assertThat(descriptors("inotify")).isEqualTo(watchers);
    String sql = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'flyloft'";
    String connections =
        Outcome.run("psql", "-XAt", sandbox.env("DATABASE_URL"), "-c", sql).orThrow().output();
    assertThat(Integer.parseInt(connections.strip())).isBetween(1, 6);
  }

  @Test
  void withEverySwitchOffItIsAStockServer() throws IOException {
    Path conf =
        configure(
            "files.enabled: no, inventory.enabled: no, metrics.enabled: no, console.enabled: no");
    try {
      sandbox.reload();
      long borrows = sandbox.borrows();
      String report = Reports.report(Scratch.NODE, 1).toString();
      String query = "?environment=" + scratch.environment;

      assertThat(scratch.ask().orThrow().cacheVerdict()).isEmpty();
      sandbox.admin().get("/puppet/v3/file_metadatas/plugins" + query).orThrow();
      sandbox
          .admin()
          .send(Call.put("/puppet/v3/report/" + Scratch.NODE + query, "application/json", report))
          .orThrow();

      assertThat(sandbox.borrows()).isEqualTo(borrows + 3);
      assertThat(sandbox.directory().resolve("server1/var/reports/" + Scratch.NODE))
          .isNotEmptyDirectory();
      assertThat(sandbox.admin().get("/flyloft/metrics").status()).isEqualTo(404);
    } finally {
      Files.delete(conf);
      sandbox.reload();
    }
  }

  @Test
  void aWrongSettingStopsTheStartByName() throws IOException {
    sandbox.stop();
    Path conf = configure("catalog-cache.ttl: soon");

    Outcome start = sandbox.demo("start");

    Files.delete(conf);
    assertThat(start.status()).isNotZero();
    assertThat(start.output()).contains("Wrong setting flyloft.catalog-cache.ttl");
  }

  @Test
  void withoutPostgresACatalogIsRefusedForNowAndTheRestGoesOn() throws IOException {
    scratch.assertMissThenHit("new", "1");
    var node = sandbox.node(Scratch.NODE);
    // With its facts given and nothing to save, only the collector needs the database.
    Call collecting =
        new Scratch(sandbox, "Host <<| |>>").v4("\"facts\": {\"values\": {}},", false);
    sandbox.admin().send(collecting).orThrow();

    sandbox.end("postgres", "INT");

    assertThat(scratch.ask().status()).isEqualTo(503);
    assertThat(scratch.ask().header("Retry-After")).isEqualTo("10");
    assertThat(sandbox.admin().send(collecting).status()).isEqualTo(503);
    node.get("/puppet/v3/file_metadatas/plugins?environment=production").orThrow();
    assertThat(sandbox.cli("flyloft", "status").status()).isEqualTo(1);
    String report =
        Reports.report(Scratch.NODE, 1).put("configuration_version", "spooled").toString();
    node.send(
            Call.put(
                "/puppet/v3/report/" + Scratch.NODE + "?environment=production",
                "application/json",
                report))
        .orThrow();
    Path spool = sandbox.directory().resolve("server1/data/spool");
    try (Stream<Path> files = Files.list(spool)) {
      assertThat(files).singleElement(PATH).content(ISO_8859_1).doesNotContain("spooled");
    }

    sandbox.reload();

    scratch.assertHit("1");
    await().untilAsserted(() -> assertThat(spool).isEmptyDirectory());
    assertThat(sandbox.admin().get("/pdb/query/v4/reports").orThrow().json())
        .filteredOn(stored -> stored.path("configuration_version").asText().equals("spooled"))
        .hasSize(1);
  }

  private Path configure(String settings) throws IOException {
    return Files.writeString(
        sandbox.directory().resolve("server1/conf.d/test.conf"), "flyloft { " + settings + " }");
  }

  private List<String> flyloftThreads() {
    return Outcome.run("sh", "-c", "cat /proc/" + pid() + "/task/*/comm")
        .output()
        .lines()
        .filter(name -> name.matches("(?i)flyloft.*|FileSystemWatch.*"))
        .toList();
  }

  private long descriptors(String kind) {
    return Outcome.run("ls", "-l", "/proc/" + pid() + "/fd")
        .output()
        .lines()
        .filter(line -> line.contains(kind))
        .count();
  }

  private long pid() {
    return sandbox.process("server1").orElseThrow().pid();
  }
}
