package flyloft.jobs;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.access.Teams;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Precondition;
import flyloft.http.Problem;
import java.util.List;
import java.util.function.LongFunction;

/** Keeps the definitions. A job that has started goes on by the one that it started with. */
public record Definitions(Database database) {
  /** Those that the caller may run, read the jobs of, or change. */
  public List<JobDefinition> list(Caller caller, String after, int limit) {
    return database.query(db -> DefinitionStore.after(db, after)).stream()
        .filter(
            each ->
                caller.has(Permission.JOBS_DEFINE)
                    || caller.hasSome(Permission.JOBS_READ, each.name())
                    || caller.hasSome(Permission.JOBS_RUN, each.name()))
        .limit(limit)
        .toList();
  }

  public JobDefinition get(Caller caller, String name) {
    caller.requireSome(Permission.JOBS_READ, name);
    return database.query(db -> DefinitionStore.get(db, name));
  }

  /** {@code atVersion} makes the definition, given its new version. */
  public JobDefinition put(
      Actor actor, String name, LongFunction<JobDefinition> atVersion, Precondition precondition) {
    return database.transaction(
        tx -> {
          DefinitionStore.takeTurn(tx);
          long version = DefinitionStore.find(tx, name).map(JobDefinition::version).orElse(0L);
          precondition.check(() -> version);
          JobDefinition definition = atVersion.apply(version + 1);
          definition.check();
          DefinitionStore.put(tx, definition);
          AuditStore.add(tx, actor, "job-definition.set", name, Stored.tree(definition));
          return definition;
        });
  }

  public void remove(Actor actor, String name, Precondition precondition) {
    database.inTransaction(
        tx -> {
          DefinitionStore.takeTurn(tx);
          precondition.check(DefinitionStore.get(tx, name));
          List<String> users = DefinitionStore.users(tx, name);
          if (!users.isEmpty()) {
            throw new Problem(409, "It is in use by " + String.join(", ", users));
          }
          DefinitionStore.delete(tx, name);
          Teams.forgetObject(tx, actor, Permission.JOBS_RUN.objectKind(), name);
          AuditStore.add(tx, actor, "job-definition.remove", name);
        });
  }
}
