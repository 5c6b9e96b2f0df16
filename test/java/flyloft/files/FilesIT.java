package flyloft.files;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.code.CodeDir;
import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A real server with Flyloft against the stock server's recorded answers. The shared sandbox has no
 * {@code code-content-command}, and its Ruby started without the mounts, so requests that need
 * either are left to {@link StockFilesIT}.
 */
class FilesIT {
  private static Sandbox sandbox;
  private static CodeDir disk;

  @BeforeAll
  static void buildFixture() {
    sandbox = Sandboxes.flyloft();
    disk = new CodeDir(sandbox.directory());
    FileFixture.build(sandbox.directory());
    disk.write("server1/puppet/fileserver.conf", FileFixture.fileserverConf(sandbox.directory()));
  }

  /** A broken environment would fail another test's listing of them all. */
  @AfterAll
  static void removeBrokenEnvironments() {
    FileFixture.ENVIRONMENT_CONFS
        .keySet()
        .forEach(name -> disk.delete("code/environments/" + name));
  }

  @Test
  void ordinaryRequestsGetStockAnswersWithoutAJRuby() {
    long borrows = sandbox.borrows();

    assertRecordedAnswers(without("static_file_content/.*", new FileCalls().ordinary()), 350);

    assertThat(sandbox.borrows()).isEqualTo(borrows);
  }

  @Test
  void faultsAndTraversalsGetStockAnswers() {
    assertRecordedAnswers(
        without("static_file_content/.*|extra/dangling|extra|absent", new FileCalls().unusual()),
        80);
  }

  private static List<Call> without(String names, List<Call> calls) {
    return calls.stream()
        .filter(call -> !call.target().matches(".*/(" + names + ")\\?.*"))
        .toList();
  }

  private static void assertRecordedAnswers(List<Call> calls, int atLeast) {
    FileSandbox server = new FileSandbox(sandbox);
    Map<String, String> answers = server.normalise(server.send(calls));
    assertThat(answers).hasSizeGreaterThan(atLeast);
    assertThat(Recording.read(7)).containsAllEntriesOf(answers);
  }
}
