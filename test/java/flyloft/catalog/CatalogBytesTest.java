package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.inventory.CompiledCatalog;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogBytesTest {
  private final CachedCatalog catalog =
      new CachedCatalog(
          List.of(new Input("facts", List.of(List.of("var", "kernel")), "digest")),
          "application/json",
          Json.MAPPER.createObjectNode().put("environment", "production"),
          CompiledCatalog.of("{\"resources\":[]}".getBytes(UTF_8)),
          PackedCatalog.of("{\"name\":\"web\"}".getBytes(UTF_8)),
          1);

  @Test
  void allOfACatalogComesBack() {
    assertThat(Json.write(CatalogBytes.read(CatalogBytes.of(catalog))))
        .isEqualTo(Json.write(catalog));
  }

  @Test
  void aPartOfOneOrAnotherFormIsRefused() {
    byte[] whole = CatalogBytes.of(catalog);
    for (int length = 0; length < whole.length; length++) {
      byte[] part = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> CatalogBytes.read(part)).isInstanceOf(UncheckedIOException.class);
    }
    assertThatThrownBy(() -> CatalogBytes.read(Gzip.compress(Json.write(catalog))))
        .isInstanceOf(UncheckedIOException.class);
  }
}
