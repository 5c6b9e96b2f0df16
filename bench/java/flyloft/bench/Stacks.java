package flyloft.bench;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Starts each side of a comparison with the same settings. A scenario mixes in its options. */
final class Stacks {
  @Option(names = "--puppet", paramLabel = "7|8", description = "Puppet's version (default 7).")
  int puppet = 7;

  @Option(
      names = "--jrubies",
      paramLabel = "N",
      description = "JRubies (default as Puppet Server's: one less than the cores, 1 to 4).")
  int jrubies = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() - 1));

  @Option(names = "--port", paramLabel = "N", description = "Use ports N to N+19.")
  String port = "";

  @Option(names = "--keep", description = "Leave the last sandbox running, for a profiler.")
  boolean keep;

  /** Stops the side before, and starts an empty sandbox with these further options. */
  Sandbox start(String name, String... extraOptions) {
    List<String> options = new ArrayList<>(List.of(extraOptions));
    options.addAll(List.of("--production", "--puppet", "" + puppet, "--jrubies", "" + jrubies));
    options.addAll(List.of("--puppet-setting", "environment_timeout=unlimited"));
    if (!port.isEmpty()) {
      options.addAll(List.of("--port", port));
    }
    Sandbox sandbox = Sandboxes.unstarted("bench-" + name);
    System.err.println("Starting " + name + " in " + sandbox.directory());
    sandbox.start(options.toArray(String[]::new));
    return sandbox;
  }

  void finish() {
    if (keep) {
      Sandboxes.leaveRunning()
          .ifPresent(
              kept -> System.err.println("To stop: bin/demo stop --dir " + kept.directory()));
    }
  }

  @Override
  public String toString() {
    return "Puppet %d, %d JRuby, %d cores"
        .formatted(puppet, jrubies, Runtime.getRuntime().availableProcessors());
  }
}
