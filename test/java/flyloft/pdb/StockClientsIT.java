package flyloft.pdb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class StockClientsIT {
  private static final String EXPORTER = "exporter.example.test";
  private static final String COLLECTOR = "collector.example.test";
  private static final String FUNCTION = "puppet/functions/puppetdb_query.rb";
  private static final String MANIFEST =
      """
      node 'exporter.example.test' {
        @@notify { 'shared': message => 'from the exporter', tag => 'wanted' }
        @@notify { 'unwanted': }
      }
      node 'collector.example.test' {
        Notify <<| tag == 'wanted' |>>
        $exporters = puppetdb_query('resources[certname] { exported = true group by certname }')
        notify { "exporters: ${exporters.map |$row| { $row['certname'] }}": }
      }
      """;

  @Test
  void aStockServerUsesFlyloftAsItsPuppetDb() throws IOException {
    Sandbox flyloft = Sandboxes.unstarted("as-puppetdb");
    flyloft.start(Sandboxes.withPort());
    Path cadir = flyloft.directory().resolve("exported-ca");
    flyloft.cli("flyloft", "ca", "export", cadir.toString()).orThrow();
    // Both servers have one certname, which Flyloft allows as its own.
    Sandbox stock = new Sandbox(flyloft.directory().resolve("stock"));
    stock.start(
        "--stock",
        "--port",
        Integer.toString(flyloft.serverUrl(1).getPort() + 20),
        "--cadir",
        cadir.toString(),
        "--puppetdb-url",
        flyloft.env("PDB_URL"));
    try {
      stock.writeCode("terminus", "manifests/site.pp", MANIFEST);
      stock.writeCode("terminus", "modules/termini/lib/" + FUNCTION, stockFunction(stock));

      run(stock, EXPORTER);
      assertThat(run(stock, COLLECTOR))
          .contains("from the exporter", "exporters: [" + EXPORTER + "]")
          .doesNotContain("unwanted");

      JsonNode node = flyloft.admin().get("/pdb/query/v4/nodes/" + COLLECTOR).orThrow().json();
      for (String kind : List.of("facts", "catalog", "report")) {
        assertThat(node.path(kind + "_environment").asText()).isEqualTo("terminus");
      }
      assertThat(node.path("latest_report_status").asText()).isEqualTo("changed");

      String payload = "{\"certname\": \"" + EXPORTER + "\"}";
      flyloft.admin().send(PdbCalls.command("deactivate_node", 3, EXPORTER, payload)).orThrow();
      assertThat(run(stock, COLLECTOR))
          .contains("exporters: []")
          .doesNotContain("from the exporter");
    } finally {
      stock.stop();
    }
  }

  /** So what the Python tests expect of Flyloft is what PuppetDB does. */
  @Test
  void theClientsExpectationsHoldForPuppetDbItself() {
    Sandbox stock = Sandboxes.unstarted("stock-clients");
    stock.start(Sandboxes.withPort("--stock"));

    Pypuppetdb.assertPasses(stock, "PDB_URL", "test_pypuppetdb.Queries");
    Pypuppetdb.assertPasses(stock, "PDB_URL", "test_puppetboard.Pages");
  }

  /**
   * Puppet looks for functions only in modules and beside itself, where no termini are unpacked.
   */
  private static String stockFunction(Sandbox stock) throws IOException {
    String conf = Files.readString(stock.directory().resolve("server1/conf.d/puppetserver.conf"));
    String termini =
        Pattern.compile("[^\"]*/termini/[^\"]*")
            .matcher(conf)
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    return Files.readString(Path.of(termini, FUNCTION));
  }

  private static String run(Sandbox site, String certname) {
    Outcome run = site.agent(certname, "--environment", "terminus");
    assertThat(run.status()).as(run.toString()).isIn(0, 2);
    return run.output();
  }
}
