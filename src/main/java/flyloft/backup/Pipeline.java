package flyloft.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Programs that feed one another. A failure is told in their own words. */
final class Pipeline implements AutoCloseable {
  private final Path complaints;
  private final List<Process> processes;

  Pipeline(ProcessBuilder... programs) throws IOException {
    complaints = Files.createTempFile("flyloft-postgres", ".log");
    complaints.toFile().deleteOnExit();
    for (ProcessBuilder program : programs) {
      program.redirectError(Redirect.appendTo(complaints.toFile()));
    }
    processes = ProcessBuilder.startPipeline(List.of(programs));
  }

  OutputStream input() {
    return processes.get(0).getOutputStream();
  }

  InputStream output() {
    return processes.get(processes.size() - 1).getInputStream();
  }

  /** Waits for all of them. */
  void requireSuccess(String work) throws IOException {
    List<Integer> statuses = processes.stream().map(it -> it.onExit().join().exitValue()).toList();
    if (statuses.stream().anyMatch(status -> status != 0)) {
      String said = new String(Files.readAllBytes(complaints), UTF_8).strip();
      throw Problem.invalid(
          work + " failed: " + (said.isEmpty() ? "exit status " + statuses : said));
    }
  }

  @Override
  public void close() throws IOException {
    processes.forEach(Process::destroy);
    Files.deleteIfExists(complaints);
  }
}
