package flyloft.pdb;

import static flyloft.pdb.PdbCalls.command;
import static flyloft.pdb.PdbCalls.facts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.sandbox.Reply;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Meta, status and metrics. */
class PdbMonitoringTest {
  private static final String POPULATION = "puppetlabs.puppetdb.population:name=";
  private static final String STATUS = "/status/v1/services/puppetdb-status";

  private static JsonNode read(TestApi pdb, String mbean) {
    return pdb.get("/metrics/v2/read/" + mbean.replace(":", "%3A")).orThrow().json();
  }

  @Test
  void metricsCountNodesAndCommandsOverHttpAndJmx() throws JMException {
    MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
    try (TestApi pdb = new TestApi(TestPostgres.settings(""))) {
      pdb.send(facts("a", "{}"));
      pdb.send(facts("b", "{}"));
      pdb.send(facts("c", "[]"));
      pdb.send(command("deactivate_node", 3, "d", "{\"certname\": \"d\"}"));

      assertThat(read(pdb, POPULATION + "num-nodes").get("value")).hasToString("{\"Value\":2}");
      assertThat(read(pdb, POPULATION + "num-inactive-nodes/Value").get("value")).hasToString("1");
      assertThat(pdb.get("/metrics/v1/mbeans/puppetlabs.puppetdb.mq:name=global.discarded").text())
          .isEqualTo("{\"Count\":1}");
      assertThat(
              pdb.get("/metrics/v2/list").json().at("/value/puppetlabs.puppetdb.mq").fieldNames())
          .toIterable()
          .contains("name=global.processed");
      assertThat(read(pdb, "java.lang:type=Runtime").path("error").asText())
          .contains("InstanceNotFoundException");
      assertThat(jmx.getAttribute(new ObjectName(POPULATION + "num-nodes"), "Value")).isEqualTo(2L);
    }
    assertThat(jmx.queryNames(new ObjectName("puppetlabs.puppetdb.*:*"), null)).isEmpty();
  }

  @Test
  void metaGivesAPuppetDbVersionAndATimeWithMilliseconds() {
    try (TestApi pdb = new TestApi(TestPostgres.settings(""))) {
      assertThat(pdb.get("/pdb/meta/v1/version").text()).isEqualTo("{\"version\":\"8.4.1\"}");
      assertThat(pdb.get("/pdb/meta/v1/version/latest").json().get("newer")).hasToString("false");
      assertThat(pdb.get("/pdb/meta/v1/server-time").json().path("server_time").asText())
          .matches("[\\d-]{10}T[\\d:]{8}\\.\\d{3}Z");
      assertThat(pdb.get("/pdb/meta/v2/version").status()).isEqualTo(404);
    }
  }

  @Test
  void withoutPostgresCommandsAreSpooledAndTheStatusSaysSo(@TempDir Path dir) {
    dir.toFile().setExecutable(true, false);
    Settings settings = TestPostgres.managedIn(dir);
    try (TestApi pdb = new TestApi(settings)) {
      assertThat(pdb.get(STATUS).orThrow().json().path("state").asText()).isEqualTo("running");
      pdb.database.close();

      pdb.send(facts("a", "{\"a\": 1}")).orThrow();
      Reply waited =
          pdb.send(
              PdbCalls.withParameter(facts("b", "{\"b\": 1}"), "secondsToWaitForCompletion=1"));

      assertThat(waited.status()).isEqualTo(503);
      assertThat(waited.json().get("processed")).hasToString("false");
      assertThat(pdb.get(STATUS).status()).isEqualTo(503);
      assertThat(pdb.get(STATUS).json().at("/status/queue_depth").asInt()).isEqualTo(2);
      assertThat(pdb.get("/pdb/admin/v1/archive").status()).isEqualTo(503);
    }
    try (TestApi pdb = new TestApi(settings)) {
      pdb.inventory.replaySpool();

      assertThat(pdb.column("SELECT certname FROM node")).containsOnly("a", "b");
    }
  }
}
