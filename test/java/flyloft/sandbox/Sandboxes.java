package flyloft.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sandboxes of one test run, under {@code target/sandboxes}. Each starts when first asked for
 * and is shared from then on, so tests use certnames and environments of their own.
 *
 * <p>Only one runs at a time. Asking for another stops the current one, which keeps its data and
 * starts again when it is next asked for. So ask in {@code @BeforeAll} or in the test, never in a
 * static initialiser.
 */
public final class Sandboxes {
  private static final Map<String, Sandbox> KNOWN = new HashMap<>();
  private static final Map<String, RuntimeException> BROKEN = new HashMap<>();
  private static @Nullable Sandbox running;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Sandboxes::stopRunning));
  }

  private Sandboxes() {}

  /** Whether this is {@code bin/test --full}. */
  public static boolean isFullRun() {
    return Boolean.getBoolean("flyloft.full");
  }

  /** Flyloft on Puppet 7 with example/, or the running sandbox that FLYLOFT_SANDBOX names. */
  public static synchronized Sandbox flyloft() {
    String given = System.getenv("FLYLOFT_SANDBOX");
    if (given == null) {
      return named("flyloft");
    }
    stopRunning();
    return KNOWN.computeIfAbsent(given, directory -> new Sandbox(Path.of(directory)));
  }

  /** Flyloft on Puppet 8 with example/. For tests tagged {@code full}. */
  public static Sandbox flyloft8() {
    return named("flyloft8", "--puppet", "8");
  }

  /** The sandbox of that name, running with these options of {@code bin/demo start}. */
  public static synchronized Sandbox named(String name, String... options) {
    if (BROKEN.containsKey(name)) {
      throw new IllegalStateException("sandbox " + name + " failed to start", BROKEN.get(name));
    }
    Sandbox sandbox = KNOWN.computeIfAbsent(name, Sandboxes::empty);
    if (sandbox != running) {
      stopRunning();
    }
    running = sandbox;
    try {
      // Even when it is the running one: an earlier test may have left a part of it dead.
      sandbox.start(withPort(options));
    } catch (RuntimeException e) {
      BROKEN.put(name, e);
      throw e;
    }
    return sandbox;
  }

  /** An empty directory that the test starts by itself, and that is stopped like the others. */
  public static synchronized Sandbox unstarted(String name) {
    stopRunning();
    running = empty(name);
    return running;
  }

  /** Lets the running sandbox outlive this JVM, and returns it. */
  public static synchronized Optional<Sandbox> leaveRunning() {
    Optional<Sandbox> left = Optional.ofNullable(running);
    running = null;
    return left;
  }

  /** Adds {@code --for-tests}, and {@code --port} if FLYLOFT_TEST_PORT is set. */
  public static String[] withPort(String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("--for-tests");
    String port = System.getenv("FLYLOFT_TEST_PORT");
    if (port != null) {
      all.addAll(List.of("--port", port));
    }
    return all.toArray(String[]::new);
  }

  private static Sandbox empty(String name) {
    Sandbox sandbox = new Sandbox(Sandbox.ROOT.resolve("target/sandboxes").resolve(name));
    // A test run that was killed leaves its stack behind.
    stopIfStarted(sandbox);
    Outcome.run("rm", "-rf", sandbox.directory().toString()).orThrow();
    return sandbox;
  }

  private static synchronized void stopRunning() {
    if (running != null) {
      stopIfStarted(running);
      running = null;
    }
  }

  private static void stopIfStarted(Sandbox sandbox) {
    if (Files.exists(sandbox.directory().resolve("options"))) {
      sandbox.stop();
    }
  }
}
