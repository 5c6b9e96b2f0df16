package flyloft.files;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import flyloft.code.CodeDir;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The quick form of the differential test: no server, and so no host in front of the routes. */
class RecordedAnswersTest {
  @ParameterizedTest(name = "Puppet {0}")
  @ValueSource(ints = {7, 8})
  void answersAsTheStockServerDidOrPassesOn(int puppet, @TempDir Path base) {
    CodeDir disk = new CodeDir(base);
    FileFixture.build(base);
    disk.write("fileserver.conf", FileFixture.fileserverConf(base));
    disk.write("content.sh", FileFixture.codeContentCommand());
    Map<String, String> stock = Recording.read(puppet);
    Recording recording = new Recording(base);
    FileCalls calls = new FileCalls();
    String runtime = puppet == 7 ? CodeDir.PUPPET_7 : CodeDir.PUPPET_8;

    try (FileServer server =
        new FileServer(
            disk.settings(runtime, "strict", "warning"), disk.chmod("content.sh", 0755))) {
      assertSoftly(
          softly -> {
            // Twice, since the second listing is one that was kept.
            for (int round = 0; round < 2; round++) {
              for (Call call : calls.ordinary()) {
                String label = Recording.label(call);
                softly
                    .assertThat(recording.normalise(server.send(call)))
                    .as(label)
                    .isEqualTo(stock.get(label));
              }
            }
            for (Call call : calls.unusual()) {
              String label = Recording.label(call);
              Reply reply = server.send(call);
              if (reply.status() != FileServer.PASSED_ON && !isRefusedByJetty(stock.get(label))) {
                softly.assertThat(recording.normalise(reply)).as(label).isEqualTo(stock.get(label));
              }
            }
          });
    }
  }

  private static boolean isRefusedByJetty(String answer) {
    return answer.contains("Bad Message 400");
  }
}
