package flyloft.catalog;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;

/** Looks at what a running sandbox does in the background. */
record Upkeep(Sandbox sandbox) {
  /** The screen passes it, although a block's text holds its address. */
  static final String UNSTEADY_FUNCTION =
      """
      Puppet::Functions.create_function(:unsteady) do
        def unsteady
          proc {}.to_s.encode('UTF-8')
        end
      end
      """;

  static ConditionFactory patiently() {
    return await().atMost(Duration.ofMinutes(1));
  }

  /** A counter of the first server's status, such as {@code catalog_checks/same}. */
  long count(String path) {
    return count(1, path);
  }

  long count(int server, String path) {
    JsonNode status =
        sandbox
            .anonymous()
            .at(sandbox.serverUrl(server))
            .get("/status/v1/services/flyloft")
            .orThrow()
            .json();
    return status.at("/status/" + path).asLong();
  }

  /** Makes the change, and waits until the counter has risen by that much. */
  void awaitRise(String path, int by, Runnable change) {
    long before = count(path);
    change.run();
    patiently().until(() -> count(path), now -> now >= before + by);
  }

  void awaitNoJobs() {
    patiently().until(() -> sql("SELECT count(*) FROM prewarm_job"), "0"::equals);
  }

  String sql(String query) {
    return Outcome.run("psql", "-XAtc", query, sandbox.env("DATABASE_URL"))
        .orThrow()
        .output()
        .strip();
  }
}
