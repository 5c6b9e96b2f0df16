package flyloft.impact;

import flyloft.api.Doc;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An analysis, and how far it has come for the nodes that the caller may see. */
public record ImpactRun(
    long id,
    @Doc("What it tries.") String title,
    Stage state,
    String startedBy,
    @Doc("The server that works on it.") @Nullable String server,
    @Doc("Why it stopped short.") @Nullable String error,
    Instant createdAt,
    @Nullable Instant finishedAt,
    long nodes,
    @Doc("Nodes not yet looked at.") long waiting,
    @Doc("Nodes whose compile would fail.") long failed,
    @Doc("Nodes whose catalog would differ.") long changed,
    @Doc("Nodes with the same catalog, of which a file's source differs.") long files,
    long unknown,
    @Doc("Nodes that were compiled, and came out the same.") long same,
    @Doc("Nodes that read nothing that the change touches.") long unaffected,
    long compiles) {

  /** FAILED is the analysis itself. One that finds failing compiles is FINISHED. */
  public enum Stage {
    QUEUED,
    RUNNING,
    FINISHED,
    FAILED,
    CANCELLED
  }

  public boolean hasEnded() {
    return finishedAt != null;
  }
}
