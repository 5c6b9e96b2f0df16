package flyloft.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One go at a piece of work: its directory, its time limit and its transcript. */
final class Attempt {
  final Transcript transcript;
  final Instant startedAt = Instant.now();

  private final Workshop workshop;
  private final Instant deadline;
  private @Nullable Path bench;
  private @Nullable Integer r10kStatus;

  Attempt(Workshop workshop, Duration limit, Transcript transcript) {
    this.workshop = workshop;
    this.transcript = transcript;
    deadline = startedAt.plus(limit);
  }

  Path bench() throws IOException {
    if (bench == null) {
      bench = workshop.newBench();
    }
    return bench;
  }

  /** Gives the exit status, and keeps the output out of the transcript. */
  int probe(String... command) throws IOException {
    Path output = output();
    int status = workshop.run(List.of(command), Duration.between(Instant.now(), deadline), output);
    if (status != 0 && !Instant.now().isBefore(deadline)) {
      transcript.add(output);
      throw new DeployFailure(command[0] + " was stopped at deploy.timeout");
    }
    return status;
  }

  /** Gives what it printed, which goes into the transcript only if it fails. */
  String read(String... command) throws IOException {
    int status = probe(command);
    if (status != 0) {
      conclude(command[0], status);
    }
    return new String(Files.readAllBytes(output()), UTF_8);
  }

  void run(String... command) throws IOException {
    conclude(command[0], probe(command));
  }

  void runR10k(String... command) throws IOException {
    r10kStatus = probe(command);
    conclude("r10k", r10kStatus);
  }

  private void conclude(String program, int status) throws IOException {
    transcript.add(output());
    if (status != 0) {
      throw new DeployFailure(
          "%s exited with %d: %s".formatted(program, status, transcript.cause()));
    }
  }

  private Path output() throws IOException {
    return bench().resolve("output");
  }

  @Nullable Integer r10kStatus() {
    return r10kStatus;
  }

  void clear() throws IOException {
    if (bench != null) {
      workshop.delete(bench);
    }
  }
}
