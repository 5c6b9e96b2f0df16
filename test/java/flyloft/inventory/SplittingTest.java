package flyloft.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Reports and catalogs are cut by byte offsets, which must hold for any JSON. */
class SplittingTest {
  @Provide
  Arbitrary<Object> values() {
    Arbitrary<Object> scalar =
        Arbitraries.oneOf(
            Arbitraries.strings().withChars("a\"\\,:}é\n€ ").ofMaxLength(6),
            Arbitraries.integers(),
            Arbitraries.doubles(),
            Arbitraries.of(true, false));
    return Arbitraries.oneOf(
        scalar, scalar.list().ofMaxSize(2), scalar.map(inner -> Map.of("time", inner)));
  }

  @Property(seed = "1", tries = 300)
  void aCatalogLosesOnlyItsPerRequestFields(
      @ForAll("values") Object version, @ForAll("values") Object other, @ForAll boolean pretty)
      throws IOException {
    ObjectNode catalog = Json.MAPPER.createObjectNode();
    catalog.putPOJO("version", version).putPOJO("tags", other).put("catalog_uuid", "u");
    catalog.putPOJO("é\"", other).putNull("code_id");
    byte[] json = write(catalog, pretty);

    CatalogDocument document = CatalogDocument.parse(json);

    ObjectNode whole = (ObjectNode) Json.read(json);
    assertThat(document.summary().get("version")).isEqualTo(whole.get("version"));
    assertThat(Json.read(document.content()))
        .hasToString(whole.remove(List.of("version", "catalog_uuid")).toString());
  }

  @Property(seed = "2", tries = 300)
  void aReportIsJoinedAsItWasSent(
      @ForAll("values") Object time, @ForAll("values") Object other, @ForAll boolean pretty)
      throws IOException {
    ObjectNode report = Reports.report("n", 1).putPOJO("last", other);
    report.withObject("resource_statuses").putObject("x").putPOJO("o", other).putPOJO("time", time);
    byte[] json = write(report, pretty);

    assertThat(rejoin(json)).isEqualTo(Json.read(json));
  }

  @Property(seed = "3", tries = 5000)
  void aDamagedReportIsRefusedOrKeptWhole(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] json = Json.write(Reports.report("n", 1));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int any = random.nextInt(256);
      json[random.nextInt(json.length)] =
          (byte) (random.nextBoolean() ? any : "{}[]\",:0 \\".charAt(any % 10));
    }
    try {
      assertThat(rejoin(json)).isEqualTo(Json.read(json));
    } catch (Problem refusal) {
      assertThat(refusal.status()).isEqualTo(400);
    }
  }

  private static JsonNode rejoin(byte[] json) {
    Report parts = Report.parse(json, "n");
    return Report.join(parts.header(), parts.statusesTree(), Json.read(parts.timings()));
  }

  private static byte[] write(JsonNode value, boolean pretty) throws IOException {
    return pretty
        ? Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value)
        : Json.write(value);
  }
}
