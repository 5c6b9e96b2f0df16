package flyloft.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** How a program ended. {@code output} holds standard output and standard error together. */
public record Outcome(List<String> command, int status, String output) {
  private static final int TIMEOUT_MINUTES = 15;

  /** Runs a program to its end, with these variables added to the environment. */
  public static Outcome run(List<String> command, Map<String, String> variables) {
    try {
      // A file, since a pipe would stay open for as long as any server that the program starts.
      Path output = Files.createTempFile("flyloft-command", ".log");
      try {
        ProcessBuilder builder =
            new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().putAll(variables);
        Process process = builder.start();
        process.getOutputStream().close();
        if (!process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES)) {
          process.destroy();
          throw new IllegalStateException(command + " did not end:\n" + read(output));
        }
        return new Outcome(command, process.exitValue(), read(output));
      } finally {
        Files.delete(output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while running " + command, e);
    }
  }

  public static Outcome run(String... command) {
    return run(List.of(command), Map.of());
  }

  /** Returns this outcome if the status is 0, and otherwise throws with the output. */
  public Outcome orThrow() {
    if (status != 0) {
      throw new IllegalStateException(toString());
    }
    return this;
  }

  @Override
  public String toString() {
    return String.join(" ", command) + " ended with status " + status + ":\n" + output;
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
