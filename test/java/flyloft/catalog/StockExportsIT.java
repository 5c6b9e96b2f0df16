package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With {@code RECORD_STOCK} set, it also rewrites the recording that {@link ExportsIT} replays. */
@Tag("full")
class StockExportsIT {
  @Test
  void theRecordingIsWhatTheStockTerminusAndPuppetDbDo() throws IOException {
    Sandbox sandbox = Sandboxes.unstarted("stock-exports");
    sandbox.start(Sandboxes.withPort("--stock"));

    List<String> stock = ExportsTranscript.of(sandbox);

    if (System.getenv("RECORD_STOCK") != null) {
      Files.write(ExportsTranscript.RECORDED, stock);
    }
    assertThat(stock).isEqualTo(Files.readAllLines(ExportsTranscript.RECORDED));
  }
}
