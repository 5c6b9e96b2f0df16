package flyloft.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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

  private static byte[] write(JsonNode value, boolean pretty) throws IOException {
    return pretty
        ? Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value)
        : Json.write(value);
  }
}
