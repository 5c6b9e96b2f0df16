package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    // The sandbox keeps the termini apart from Puppet, which then does not find their function.
    String conf = Files.readString(sandbox.directory().resolve("server1/conf.d/puppetserver.conf"));
    Path termini = Path.of(conf.replaceFirst("(?s).*\"([^\"]*/termini/[^\"]*)\".*", "$1"));
    String function = "puppet/functions/puppetdb_query.rb";
    sandbox.writeCode("sample_one", "lib/" + function, Files.readString(termini.resolve(function)));

    List<String> stock = ExportsTranscript.of(sandbox);

    if (System.getenv("RECORD_STOCK") != null) {
      Files.write(ExportsTranscript.RECORDED, stock);
    }
    assertThat(stock).isEqualTo(Files.readAllLines(ExportsTranscript.RECORDED));
  }
}
