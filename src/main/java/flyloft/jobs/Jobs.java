package flyloft.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Starts and cancels jobs, within a caller's grants. */
public record Jobs(
    JobSettings settings,
    Database database,
    Keyring keyring,
    Secrets secrets,
    Order.Finder finder,
    TaskResults results) {

  /** A node that a job would run on. */
  public record JobTarget(String node, boolean online) {}

  /** An order that has passed every check. */
  record Checked(Work work, List<RunStore.Target> nodes) {}

  public List<JobTarget> preview(Caller caller, Order order) {
    NodeScope found = find(caller, order);
    List<String> names =
        database.query(db -> check(db, caller, order, found)).nodes().stream()
            .map(RunStore.Target::certname)
            .toList();
    Set<String> online = database.query(db -> AgentStore.onlineAmong(db, names));
    return names.stream().map(name -> new JobTarget(name, online.contains(name))).toList();
  }

  public Job start(Caller caller, Order order) {
    NodeScope found = find(caller, order);
    long id = database.transaction(tx -> start(tx, caller, order, found, null));
    return new History(database, secrets, caller).find(id, NodeScope.ALL).orElseThrow();
  }

  /** It takes a connection of its own, so a request calls it before it holds one. */
  NodeScope find(Caller caller, Order order) {
    caller.requireSome(Permission.JOBS_RUN, order.definition());
    return finder.find(caller, order.targets());
  }

  long start(Handle tx, Caller caller, Order order, NodeScope found, @Nullable String schedule) {
    Checked checked = check(tx, caller, order, found);
    Redactor redactor = secrets.current(tx).redactor();
    JsonNode shown = checked.work().shown(redactor);
    long id =
        new JobStore(keyring)
            .add(
                tx, checked.work(), shown, order.pace(), settings, caller.actor().name(), schedule);
    RunStore.add(tx, id, checked.nodes());
    AuditStore.add(
        tx,
        caller.actor(),
        "job.start",
        Long.toString(id),
        Map.of(
            "definition", order.definition(),
            "values", shown,
            "targets", redactor.data(Stored.tree(order.targets())),
            "nodes", checked.nodes().size()));
    return id;
  }

  Checked check(Handle db, Caller caller, Order order, NodeScope found) {
    NodeScope granted = caller.nodes(Permission.JOBS_RUN, order.definition());
    if (!settings.enabled()) {
      throw new Problem(409, "Jobs are switched off (jobs.enabled)");
    }
    Work work = Work.of(DefinitionStore.get(db, order.definition()), order);
    Order.Targets targets = order.targets();
    if (targets.equals(new Order.Targets(null, null, null, null))) {
      throw Problem.invalid("Give any of 'nodes', 'group', 'rule' and 'query'");
    }
    if (targets.nodes() != null) {
      granted = granted.and(NodeScope.named(targets.nodes()));
      requireAll(targets.nodes(), RunStore.targets(db, granted, Integer.MAX_VALUE));
    }
    List<RunStore.Target> nodes = RunStore.targets(db, granted.and(found), Order.MOST_NODES + 1);
    if (nodes.isEmpty()) {
      throw Problem.invalid("No active node that you may run this job on matches");
    }
    if (nodes.size() > Order.MOST_NODES) {
      throw Problem.invalid("A job may have " + Order.MOST_NODES + " nodes at most");
    }
    return new Checked(work, nodes);
  }

  // A node that was named is never left out without a word.
  private static void requireAll(List<String> named, List<RunStore.Target> found) {
    Set<String> missing = new TreeSet<>(named);
    found.forEach(node -> missing.remove(node.certname()));
    if (!missing.isEmpty()) {
      throw Problem.invalid(
          "These are no active nodes that you may run this job on: %.500s"
              .formatted(String.join(", ", missing)));
    }
  }

  /** Only on the nodes where the caller may run it. */
  public Job cancel(Caller caller, long id) {
    History history = new History(database, secrets, caller);
    String definition =
        database
            .query(db -> HistoryStore.definitionOf(db, id))
            .filter(name -> caller.hasSome(Permission.JOBS_RUN, name))
            .orElseThrow(() -> History.missing(id));
    NodeScope scope = caller.nodes(Permission.JOBS_RUN, definition);
    database.inTransaction(
        tx -> {
          JobStore.lock(tx, id);
          List<String> waiting = RunStore.inState(tx, id, RunState.WAITING, scope);
          List<String> running = RunStore.inState(tx, id, RunState.RUNNING, scope);
          RunStore.move(tx, id, waiting, RunState.WAITING, RunState.CANCELLED, "It had not begun");
          RunStore.askToCancel(tx, id, running);
          Progress.settle(tx, id);
          if (waiting.size() + running.size() > 0) {
            AuditStore.add(
                tx,
                caller.actor(),
                "job.cancel",
                Long.toString(id),
                Map.of("waiting", waiting.size(), "running", running.size()));
          }
        });
    Job job = history.find(id, scope).orElseThrow(() -> History.missing(id));
    return caller.hasSome(Permission.JOBS_READ, definition)
        ? job
        : job.showing(Json.MAPPER.createObjectNode(), "");
  }
}
