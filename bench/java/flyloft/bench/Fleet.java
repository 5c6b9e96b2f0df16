package flyloft.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Objects;

/**
 * A generated fleet, as the commands that PuppetDB's terminus would send for it. Safe to share.
 *
 * <p>A payload depends only on the seed, the time, the node's number and the run's number, so a
 * larger fleet begins with the same nodes. Runs are half an hour apart: run 0 is in the half hour
 * before {@code now}, and run -1 is the one before it.
 */
public final class Fleet {
  /** A run's commands, in the order in which they are sent. */
  public enum Kind {
    FACTS("replace facts", 5),
    CATALOG("replace catalog", 9),
    REPORT("store report", 8);

    private final String command;
    private final int version;

    Kind(String command, int version) {
      this.command = command;
      this.version = version;
    }

    public String command() {
      return command;
    }

    public int version() {
      return version;
    }
  }

  private final long seed;
  private final int nodes;
  private final Instant now;
  private final boolean eventful;
  private final FleetFacts facts = new FleetFacts();
  private final FleetCatalogs catalogs = new FleetCatalogs();

  public Fleet(long seed, int nodes, Instant now) {
    this(seed, nodes, now, true);
  }

  private Fleet(long seed, int nodes, Instant now, boolean eventful) {
    this.seed = seed;
    this.nodes = nodes;
    this.now = now;
    this.eventful = eventful;
  }

  /** The same fleet, but every report says that nothing changed. */
  public Fleet unchanged() {
    return new Fleet(seed, nodes, now, false);
  }

  public int nodes() {
    return nodes;
  }

  public String certname(int node) {
    return machine(node).certname();
  }

  public ObjectNode facts(int node, int run) {
    return facts.of(run(node, run));
  }

  public ObjectNode catalog(int node, int run) {
    return Json.object(catalogs.of(run(node, run)));
  }

  public ObjectNode report(int node, int run) {
    Run at = run(node, run);
    return new FleetReport(at, catalogs.classesOf(at.machine()), eventful).toJson();
  }

  /** A payload as JSON in UTF-8. For a catalog this is much cheaper than its tree. */
  public byte[] payload(Kind kind, int node, int run) {
    String json =
        switch (kind) {
          case FACTS -> facts(node, run).toString();
          case CATALOG -> catalogs.of(run(node, run));
          case REPORT -> report(node, run).toString();
        };
    return json.getBytes(StandardCharsets.UTF_8);
  }

  Run run(int node, int run) {
    return Run.of(machine(node), run, now);
  }

  private Machine machine(int node) {
    return Machine.of(seed, Objects.checkIndex(node, nodes));
  }
}
