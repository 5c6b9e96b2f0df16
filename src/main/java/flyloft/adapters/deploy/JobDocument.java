package flyloft.adapters.deploy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.deploy.Deploy;
import flyloft.deploy.DeployBuild;
import flyloft.deploy.DeployStep;
import flyloft.http.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * A deploy as Stagehand's agent shows a job. That agent knows one server, so one build stands in.
 */
final class JobDocument {
  /** Go's zero time, which that agent gives for what has not happened. */
  private static final String NEVER = "0001-01-01T00:00:00Z";

  private JobDocument() {}

  static ObjectNode of(Deploy deploy) {
    ObjectNode job = Json.MAPPER.createObjectNode().put("id", deploy.token()).put("engine", "r10k");
    if (deploy.removal()) {
      job.put("kind", "remove");
    }
    ArrayNode results =
        job.put("state", deploy.state().name().toLowerCase(Locale.ROOT))
            .put("created_at", deploy.createdAt().toString())
            .put("started_at", Objects.toString(deploy.startedAt(), null))
            .put("finished_at", Objects.toString(deploy.finishedAt(), null))
            .putArray("results");
    deploy.steps().forEach(step -> result(step, results.addObject()));
    return job;
  }

  private static void result(DeployStep step, ObjectNode result) {
    boolean failed = step.state() == DeployStep.State.FAILED;
    boolean deployed = step.state() == DeployStep.State.DEPLOYED;
    Optional<DeployBuild> build =
        step.builds().stream().filter(each -> each.error().isEmpty() != failed).findFirst();
    String commit = requireNonNullElse(step.commit(), "");
    Instant start = step.startedAt();
    Instant end = step.finishedAt();
    result
        .put("environment", step.environment())
        .put("state", state(step))
        .put("exit_code", build.map(DeployBuild::exitCode).orElse(failed ? -1 : 0))
        .put("expected_sha", requireNonNullElse(step.askedCommit(), commit))
        .put("deployed_sha", deployed ? commit : "")
        .put("marker_present", deployed)
        .put("marker_deploy_success", deployed)
        .put("started_at", Objects.toString(start, NEVER))
        .put("finished_at", Objects.toString(end, NEVER))
        .put(
            "duration_ms",
            start == null || end == null ? 0 : Duration.between(start, end).toMillis())
        .put("output", build.map(DeployBuild::output).orElse(""))
        .put("output_truncated", build.map(DeployBuild::outputTruncated).orElse(false))
        .put("error", step.error());
  }

  private static String state(DeployStep step) {
    return switch (step.state()) {
      case QUEUED -> "queued";
      case BUILDING, SWITCHING -> "deploying";
      case DEPLOYED, REMOVED -> "deployed";
      case FAILED -> "failed";
    };
  }
}
