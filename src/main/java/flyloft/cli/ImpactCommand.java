package flyloft.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.api.Binder;
import flyloft.api.Call;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Slot;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Server;
import flyloft.endpoints.Endpoints;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Precondition;
import flyloft.impact.Analyses;
import flyloft.impact.ImpactReport;
import flyloft.impact.ImpactRun;
import flyloft.impact.ReportText;
import flyloft.query.Queries;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code puppetserver flyloft impact}. Its subcommands are endpoints. */
@Command(
    name = "impact",
    description =
        "Says what a branch, or a change to Hiera or groups, would do. See docs/impact.md.",
    sortOptions = false,
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:Nothing would change, or nothing that --fail-on counts.",
      "1:The analysis did not finish.",
      "2:Wrong usage.",
      "3:Catalogs, or files that they fetch, would change.",
      "4:Of some nodes nothing can be said.",
      "5:Some nodes would fail to compile."
    })
final class ImpactCommand extends InventoryAction {
  private static final Duration POLL = Duration.ofMillis(300);

  enum Format {
    TEXT,
    JSON,
    MARKDOWN
  }

  /** From the mildest. */
  enum Severity {
    CHANGE,
    UNKNOWN,
    FAILURE,
    NOTHING
  }

  @Option(names = "--from", paramLabel = "ENV", description = "Only this environment's nodes.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "ENV", description = "The code that would replace theirs.")
  private @Nullable String to;

  @Option(names = "--move", description = "The nodes would move to --to, and take its name.")
  private boolean move;

  @Option(names = "--hiera", paramLabel = "FILE", description = "Changes, as for hiera apply.")
  private @Nullable String hiera;

  @Option(names = "--groups", paramLabel = "FILE", description = "A list of changes to groups.")
  private @Nullable String groups;

  @Option(names = "--node", paramLabel = "NAME", description = "Only this node. Repeatable.")
  private @Nullable List<String> nodes;

  @Option(names = "--rule", paramLabel = "RULE", description = "Only the nodes that match.")
  private @Nullable String rule;

  @Option(names = "--query", paramLabel = "PQL", description = "Only the nodes that it finds.")
  private @Nullable String query;

  @Option(
      names = "--compile-uncacheable",
      description = "Also compiles uncacheable nodes, whose functions then really run.")
  private boolean compileUncacheable;

  @Option(
      names = "--load-libraries",
      description =
          "Also compiles a branch that changes libraries or types. Reload the server afterwards.")
  private boolean loadLibraries;

  @Option(names = "--run", paramLabel = "ID", description = "Reports an earlier analysis instead.")
  private @Nullable Long earlier;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text, json or markdown.")
  private Format format = Format.TEXT;

  @Option(names = "--json", description = "The same as --format json.")
  private boolean json;

  @Option(
      names = "--fail-on",
      paramLabel = "WHAT",
      description =
          "The least that is not status 0: change (default), unknown, failure or nothing.")
  private Severity failOn = Severity.CHANGE;

  @Override
  void checkUsage() {
    boolean change = to != null || hiera != null || groups != null;
    boolean filter = from != null || nodes != null || rule != null || query != null;
    if (earlier == null
        ? !change
        : change || filter || move || compileUncacheable || loadLibraries) {
      throw wrongUsage("Give --from and --to, --hiera or --groups; or else only --run");
    } else if (to != null && from == null) {
      throw wrongUsage("--to needs --from");
    }
  }

  @Override
  int run(Settings settings, Database database) throws IOException {
    try (Queries queries = new Queries(settings, database)) {
      Services services = EndpointCommand.services(settings, database, queries);
      Caller caller = Caller.unlimited(Actor.atTerminal());
      Analyses analyses = services.analyses(caller);
      long id = earlier != null ? earlier : start(services, caller);
      await(analyses, id);
      ImpactReport report = analyses.report(id);
      out().print(rendered(report));
      return status(report.run(), failOn);
    }
  }

  private long start(Services services, Caller caller) throws IOException {
    Endpoint<Services> endpoint =
        Endpoints.all().stream()
            .filter(it -> it.route().takesBody() && it.route().path().equals("/impact"))
            .findFirst()
            .orElseThrow();
    ObjectNode input = Json.MAPPER.createObjectNode().put("from", from).put("to", to);
    input.put("move", move).put("compile_uncacheable", compileUncacheable).put("query", query);
    input.put("load_libraries", loadLibraries);
    input.set("nodes", Json.MAPPER.valueToTree(nodes));
    input.set("hiera", hiera == null ? null : FileInput.read(hiera));
    input.set("groups", groups == null ? null : FileInput.read(groups));
    for (Slot slot : Slot.of(endpoint.input())) {
      if (rule != null && slot.name().equals("rule")) {
        input.set("rule", Binder.fromText(slot, List.of(rule)));
      }
    }
    requireServer(services.database());
    Call call = new Call(caller, new Paging(Paging.USUAL, null), Precondition.NONE, Map.of());
    return ((ImpactRun) endpoint.run(services, call, input)).id();
  }

  private static void requireServer(Database database) {
    if (Server.all(database).stream().noneMatch(Server::up)) {
      throw new IllegalStateException("No server is up, and only a server can compile");
    }
  }

  private void await(Analyses analyses, long id) {
    ImpactRun run = analyses.get(id);
    if (run.hasEnded()) {
      return;
    }
    try (ProgressDisplay progress = new ProgressDisplay(err(), "Analysis " + id)) {
      long stepped = 0;
      for (; !run.hasEnded(); run = analyses.get(id)) {
        requireServer(analyses.database());
        progress.reached(run.nodes() - run.waiting(), Math.max(1, run.nodes()));
        for (; stepped < run.nodes() - run.waiting(); stepped++) {
          progress.step();
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
  }

  private String rendered(ImpactReport report) {
    return switch (json ? Format.JSON : format) {
      case TEXT -> ReportText.plain(report);
      case MARKDOWN -> ReportText.markdown(report);
      case JSON ->
          Endpoint.render(report, List.of("run", "groups", "nodes")).toPrettyString() + "\n";
    };
  }

  static int status(ImpactRun run, Severity failOn) {
    if (run.state() != ImpactRun.Stage.FINISHED) {
      return 1;
    } else if (run.failed() > 0 && failOn != Severity.NOTHING) {
      return 5;
    } else if (run.unknown() > 0 && (failOn == Severity.CHANGE || failOn == Severity.UNKNOWN)) {
      return 4;
    }
    return run.changed() + run.files() > 0 && failOn == Severity.CHANGE ? 3 : 0;
  }
}
