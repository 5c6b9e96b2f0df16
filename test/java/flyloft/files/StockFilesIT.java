package flyloft.files;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.code.CodeDir;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Starts the stock server and then Flyloft on the very same files, so that nothing needs to be
 * normalised. With {@code RECORD_STOCK} set, it also rewrites the recorded answers.
 */
@Tag("full")
class StockFilesIT {
  private static final List<String> HEADERS = List.of("Content-Type", "X-Puppet-Version");

  @ParameterizedTest(name = "Puppet {0}")
  @ValueSource(ints = {7, 8})
  void flyloftAnswersExactlyAsTheStockServer(int puppet) throws IOException {
    FileCalls calls = new FileCalls();
    Sandbox sandbox = Sandboxes.unstarted("files" + puppet);
    FileSandbox server = new FileSandbox(sandbox);

    sandbox.start(options(sandbox, puppet, "--stock", "--no-puppetdb"));
    FileFixture.build(sandbox.directory());
    Map<String, Reply> stock = server.send(calls.ordinary());
    stock.putAll(server.send(calls.unusual()));
    sandbox.stop();
    if (System.getenv("RECORD_STOCK") != null) {
      Recording.write(puppet, server.normalise(stock));
    }

    sandbox.start(options(sandbox, puppet, "--stock-ca"));
    long borrowsBefore = sandbox.borrows();
    Map<String, Reply> flyloft = server.send(calls.ordinary());
    long borrows = sandbox.borrows() - borrowsBefore;
    flyloft.putAll(server.send(calls.unusual()));

    SoftAssertions.assertSoftly(
        softly ->
            stock.forEach(
                (label, reply) ->
                    softly
                        .assertThat(exact(flyloft.get(label)))
                        .as(label)
                        .isEqualTo(exact(reply))));
    assertThat(borrows).as("JRubies borrowed for ordinary requests").isZero();
    assertThat(server.normalise(stock))
        .as("the recording")
        .containsExactlyInAnyOrderEntriesOf(Recording.read(puppet));
  }

  /** JSON libraries differ in what they escape. The order of fields and entries counts. */
  private static String exact(Reply reply) {
    boolean json = reply.header("Content-Type").startsWith("application/json");
    return reply.status()
        + " "
        + HEADERS.stream().map(reply::header).toList()
        + " "
        + (json ? reply.json() : reply.text());
  }

  private static String[] options(Sandbox sandbox, int puppet, String... more) {
    CodeDir given = new CodeDir(sandbox.directory());
    given.write("given/content.sh", FileFixture.codeContentCommand());
    String conf =
        "versioned-code { code-id-command: /bin/echo, code-content-command: \"%s\" }"
            .formatted(given.chmod("given/content.sh", 0755));
    List<String> options = new ArrayList<>(List.of(more));
    options.addAll(
        List.of("--puppet", "" + puppet, "--code", given.directory("given/repo").toString()));
    options.addAll(List.of("--conf", given.write("given/code.conf", conf).toString()));
    String mounts = FileFixture.fileserverConf(sandbox.directory());
    options.addAll(
        List.of("--fileserver-conf", given.write("given/fileserver.conf", mounts).toString()));
    return Sandboxes.withPort(options.toArray(String[]::new));
  }
}
