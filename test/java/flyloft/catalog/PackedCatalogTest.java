package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.util.Base64;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PackedCatalogTest {
  @Property(seed = "1", tries = 100)
  void anyFieldsCanBeAppendedToValidGzip(
      @ForAll @IntRange(max = 100_000) int size, @ForAll @IntRange(max = 140_000) int versionSize) {
    byte[] noise = new byte[size];
    new Random(size).nextBytes(noise);
    ObjectNode content =
        Json.MAPPER.createObjectNode().put("x", Base64.getEncoder().encodeToString(noise));
    ObjectNode fields = content.objectNode().put("version", "é" + "v".repeat(versionSize));

    PackedCatalog packed = PackedCatalog.of(Json.write(content));

    assertThat(packed.content()).isEqualTo(Json.write(content));
    assertThat(Json.read(Gzip.expand(packed.gzipWith(fields)))).isEqualTo(content.setAll(fields));
  }
}
