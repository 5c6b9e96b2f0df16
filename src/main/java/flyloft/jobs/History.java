package flyloft.jobs;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Jobs as one caller may read them. Secrets that were registered after a job are redacted too. */
public record History(Database database, Secrets secrets, Caller caller) {
  private static final int AT_ONCE = 200;

  /** Newest first. */
  public List<Job> list(
      @Nullable String definition, @Nullable String node, long before, int limit) {
    List<Job> found = new ArrayList<>();
    List<HistoryStore.Heading> page;
    long next = before;
    do {
      long from = next;
      page = database.query(db -> HistoryStore.before(db, from, definition, node, AT_ONCE));
      for (HistoryStore.Heading job : page) {
        next = job.id();
        if (found.size() < limit && caller.hasSome(Permission.JOBS_READ, job.definition())) {
          find(job.id(), only(node, caller.nodes(Permission.JOBS_READ, job.definition())))
              .ifPresent(found::add);
        }
      }
    } while (found.size() < limit && page.size() == AT_ONCE);
    return found;
  }

  public Job get(long id) {
    return find(id, scope(id, null)).orElseThrow(() -> missing(id));
  }

  Optional<Job> find(long id, NodeScope scope) {
    Redactor redactor = secrets.current().redactor();
    return database
        .query(db -> HistoryStore.find(db, id, scope))
        .map(job -> job.showing(redactor.data(job.values()), job.startedBy()));
  }

  public List<JobRun> runs(long id, @Nullable RunState state, String after, int limit) {
    NodeScope scope = scope(id, null);
    return database.query(db -> HistoryStore.runs(db, id, scope, state, after, limit));
  }

  public List<JobEvent> events(long id, @Nullable String node, long after, int limit) {
    return events(id, scope(id, node), after, limit);
  }

  List<JobEvent> events(long id, NodeScope scope, long after, int limit) {
    List<JobEvent> events = database.query(db -> HistoryStore.events(db, id, scope, after, limit));
    Redactor redactor = events.isEmpty() ? Redactor.NONE : secrets.current().redactor();
    return events.stream()
        .map(
            it ->
                new JobEvent(it.number(), it.node(), it.at(), it.kind(), redactor.text(it.text())))
        .toList();
  }

  public Follower follow(long id, @Nullable String node, long after) {
    return new Follower(this, id, scope(id, node), after);
  }

  /** A job without a node that the caller may see is not there. */
  private NodeScope scope(long id, @Nullable String node) {
    return database.query(
        db ->
            HistoryStore.definitionOf(db, id)
                .filter(definition -> caller.hasSome(Permission.JOBS_READ, definition))
                .map(definition -> only(node, caller.nodes(Permission.JOBS_READ, definition)))
                .filter(scope -> !HistoryStore.runs(db, id, scope, null, "", 1).isEmpty())
                .orElseThrow(() -> missing(id)));
  }

  private static NodeScope only(@Nullable String node, NodeScope scope) {
    return node == null ? scope : scope.and(NodeScope.named(List.of(node)));
  }

  static Problem missing(long id) {
    return Problem.notFound("There is no job " + id + ", or not on those nodes");
  }
}
