package flyloft.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExportTest {
  private static final Instant NOW = Instant.parse("2030-01-31T12:00:00Z");

  private final Site site = new Site();

  @AfterEach
  void close() {
    site.close();
  }

  @Test
  void anotherFlyloftAlsoGetsInactiveNodesAndPackages() {
    Sample.site(NOW).forEach(site::apply);
    site.inventory.expire("silent.test", NOW);
    site.apply(Sample.deactivation("gone.test", NOW), Sample.facts("..100%\\.test", NOW));
    byte[] archive = site.export();

    try (Site other = new Site()) {
      assertThat(other.importFrom(archive).rejections()).isEmpty();

      assertThat(other.warnings).isEmpty();
      assertThat(Tarballs.payloads(other.export())).isEqualTo(Tarballs.payloads(archive));
      assertThat(other.inactiveNodes())
          .containsExactly("gone.test deactivated", "silent.test expired");
      assertThat(other.select("SELECT name || version || provider FROM package"))
          .hasSize(6)
          .containsOnly("vim9.0apt");
      assertThat(other.reportHashes()).containsExactlyInAnyOrderElementsOf(site.reportHashes());
    }
    assertThat(Tarballs.unpack(archive)).containsKey("puppetdb-bak/facts/%2E.100%25%5C.test.json");
  }

  @Test
  void secretsStayOutAndAnImportDoesNotReplaceThem() {
    Sample facts = Sample.facts("web.test", NOW);
    ObjectNode secret = facts.payload().withObject("/values/token");
    secret.put("__ptype", "Sensitive").put("__pvalue", "hunter2");
    Sample catalog = Sample.catalog("web.test", NOW);
    catalog.payload().withObject("/resources/2/parameters").set("key", secret);
    site.apply(facts, catalog);
    List<String> exports = site.select("SELECT md5(original) FROM export");

    byte[] archive = site.export();

    assertThat(new String(Gzip.expand(archive), UTF_8)).contains("token").doesNotContain("hunter2");
    assertThat(site.importFrom(archive).skipped()).isEqualTo(2);
    assertThat(site.inventory.findFacts("web.test").orElseThrow().values().get("token"))
        .isEqualTo(secret);
    assertThat(site.select("SELECT md5(original) FROM export")).hasSize(1).isEqualTo(exports);
  }

  @Test
  void anExportShowsOneMomentAndDoesNotHoldUpWrites() {
    site.apply(Sample.catalog("web.test", NOW), Sample.report("web.test", NOW));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Instant tomorrow = NOW.plusSeconds(86_400);

    site.archives.export(
        out,
        atEachStep(
            () ->
                site.apply(
                    Sample.facts("web.test", tomorrow), Sample.report("web.test", tomorrow))));

    assertThat(Tarballs.payloads(out.toByteArray())).hasSize(2);
    assertThat(Tarballs.payloads(site.export())).hasSize(4);
  }

  @Test
  void anExportThatFailsDoesNotLookWhole() {
    site.apply(Sample.facts("web.test", NOW));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Progress failing =
        atEachStep(
            () -> {
              throw new IllegalStateException("failed");
            });

    assertThatThrownBy(() -> site.archives.export(out, failing)).hasMessage("failed");

    assertThatThrownBy(() -> site.importFrom(out.toByteArray())).hasMessageContaining("cut short");
  }

  @Test
  void theMetadataComesFirstAndHasPuppetDbsVersions() {
    var files = Tarballs.unpack(site.export());
    byte[] stock = Tarballs.unpack(Tarballs.recorded("stock.tgz")).get(Folder.METADATA);

    assertThat(files.keySet()).containsExactly(Folder.METADATA);
    assertThat(Json.read(stock).path("command_versions").properties())
        .containsAll(Json.read(files.get(Folder.METADATA)).path("command_versions").properties());
  }

  private Progress atEachStep(Runnable work) {
    return new Progress() {
      @Override
      public void step() {
        work.run();
      }

      @Override
      public void warn(String message) {
        site.warnings.add(message);
      }
    };
  }
}
