package flyloft.pdb;

import static flyloft.pdb.PdbCalls.admin;
import static flyloft.pdb.PdbCalls.command;
import static flyloft.pdb.PdbCalls.facts;
import static flyloft.pdb.PdbCalls.factsPayload;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.db.TestPostgres;
import flyloft.http.Gzip;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AdminTest {
  private static final String ARCHIVE = "/pdb/admin/v1/archive";

  @AutoClose private final TestApi pdb = new TestApi(TestPostgres.settings(""));

  private Reply upload(String field, byte[] file) {
    String body =
        String.join(
            "\r\n",
            "--cut",
            "Content-Disposition: form-data; name=\"note\"",
            "",
            "first",
            "--cut",
            "Content-Disposition: form-data; name=\"" + field + "\"; filename=\"archive\"",
            "",
            new String(file, ISO_8859_1),
            "--cut--");
    return pdb.send(
        Call.of("POST", ARCHIVE)
            .withBody("multipart/form-data; boundary=cut", body.getBytes(ISO_8859_1)));
  }

  @Test
  void deleteRemovesOneNode() {
    pdb.send(facts("kept", "{}")).orThrow();
    pdb.send(facts("gone", "{}")).orThrow();

    Reply reply = pdb.send(admin("delete", "{\"certname\": \"gone\"}"));

    assertThat(reply.text()).isEqualTo("{\"deleted\":\"gone\"}");
    assertThat(pdb.column("SELECT certname FROM node")).containsExactly("kept");
  }

  @Test
  void cleanDoesOnlyWhatItIsAsked() {
    Instant old = Instant.now().minus(Duration.ofDays(30));
    pdb.send(facts("fresh", "{}")).orThrow();
    pdb.send(command("replace_facts", 5, "silent", factsPayload("silent", old, "{}"))).orThrow();
    pdb.send(command("deactivate_node", 3, "retired", factsPayload("retired", old, "{}")))
        .orThrow();
    String expired = "SELECT certname FROM node WHERE expired IS NOT NULL";

    pdb.send(admin("clean", "[[\"purge_nodes\", {\"batch_limit\": 5}], \"other\"]")).orThrow();
    assertThat(pdb.column("SELECT certname FROM node")).containsOnly("fresh", "silent");
    assertThat(pdb.column(expired)).isEmpty();

    assertThat(pdb.send(admin("clean", "[]")).text()).isEqualTo("{\"ok\":true}");
    assertThat(pdb.column(expired)).containsExactly("silent");
  }

  @Test
  void badRequestsAreNamed() {
    assertThat(pdb.send(admin("clean", "[\"all\"]")).text()).contains("no cleaning called");
    assertThat(pdb.send(admin("clean", "{}")).text()).contains("must be an array");
    assertThat(pdb.send(admin("delete", "{}")).text()).contains("the node's certname");
    assertThat(pdb.send(admin("drop", "{}")).text()).contains("clean or delete");
    assertThat(pdb.get(ARCHIVE + "?anonymization_profile=full").text()).contains("must be none");
    assertThat(pdb.send(Call.post(ARCHIVE, "text/plain", "")).status()).isEqualTo(415);
    assertThat(pdb.send(Call.post(ARCHIVE, "multipart/form-data", "x")).status()).isEqualTo(400);
    assertThat(upload("file", new byte[1]).text()).contains("no field named archive");
    assertThat(upload("archive", "text".getBytes(UTF_8)).status()).isEqualTo(400);
  }

  @Test
  void anArchiveGoesOutAndComesBack() {
    pdb.send(facts("moved", "{\"a\": 1}")).orThrow();
    byte[] archive = pdb.get(ARCHIVE + "?anonymization_profile=none").orThrow().body();
    pdb.inventory.delete("moved");

    assertThat(upload("archive", archive).text()).isEqualTo("{\"ok\":true}");

    assertThat(pdb.factNames("moved")).containsExactly("a");
    assertThat(upload("archive", Arrays.copyOf(archive, archive.length / 2)).status())
        .isEqualTo(400);
  }

  @Test
  void aPartialImportIsNoSuccess() {
    pdb.send(facts("good", "{\"a\": 1}")).orThrow();
    pdb.send(facts("bad", "{\"a\": \"damage\"}")).orThrow();
    String tar = new String(Gzip.expand(pdb.get(ARCHIVE).body()), ISO_8859_1);
    pdb.inventory.delete("good");

    Reply reply =
        upload("archive", Gzip.compress(tar.replace("damage", "da\"age").getBytes(ISO_8859_1)));

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.text()).contains("1 rejected", "facts/bad.json");
    assertThat(pdb.factNames("good")).containsExactly("a");
  }

  @Test
  void theSummaryDescribesFlyloftsTables() {
    Reply summary = pdb.get("/pdb/admin/v1/summary-stats").orThrow();

    assertThat(summary.json().path("table_usage").findValuesAsText("relname")).contains("node");
    assertThat(summary.json().at("/database_usage/0/size").asLong()).isPositive();
  }
}
