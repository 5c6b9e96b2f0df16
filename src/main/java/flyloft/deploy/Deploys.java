package flyloft.deploy;

import static flyloft.access.Permission.DEPLOYS_RUN;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.deploy.Change.Action;
import flyloft.http.Problem;
import flyloft.secrets.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Queues deploys, and reads what became of them. The servers' {@link Deployer}s do the work. */
public record Deploys(DeploySettings settings, Database database, Secrets secrets) {
  public static final int MOST_ENVIRONMENTS = 20;
  private static final int MOST_WAITING = 100;

  /** Null leaves a field open. */
  public record Filter(@Nullable String environment, @Nullable Boolean removal) {}

  public Deploy start(Caller caller, List<Change> changes) {
    if (changes.isEmpty() || changes.size() > MOST_ENVIRONMENTS) {
      throw Problem.invalid("Give 1 to " + MOST_ENVIRONMENTS + " environments");
    } else if (changes.stream().map(Change::environment).distinct().count() < changes.size()) {
      throw Problem.invalid("Give each environment only once");
    }
    for (Change change : changes) {
      if (change.action() == Action.EVERY_BRANCH) {
        caller.require(DEPLOYS_RUN);
      } else {
        caller.requireSome(DEPLOYS_RUN, change.environment());
      }
    }
    if (!settings.enabled()) {
      throw new Problem(409, "This needs deploy.enabled");
    }
    long id =
        database.transaction(
            tx -> {
              takeTurn(tx);
              changes.stream()
                  .filter(change -> change.action() == Action.REMOVE)
                  .forEach(change -> requireRemovable(tx, change.environment()));
              return queue(tx, caller.actor(), changes, null);
            });
    return get(id);
  }

  private void requireRemovable(Handle tx, String environment) {
    if (settings.protects(environment)) {
      throw new Problem(403, environment + " is one of deploy.protected-environments");
    } else if (!CodeStore.deployed(tx).contains(environment)) {
      throw Problem.notFound("Flyloft has deployed no environment " + environment);
    }
  }

  /**
   * Follows a branch of which a webhook has told. The repository decides what that means, so a late
   * delivery does no harm, and a repeated one does not undo a rollback.
   *
   * @return the deploy that will do it, maybe an earlier one; empty if there is nothing to do
   */
  public Optional<Long> follow(Actor actor, String branch, boolean deleted, String delivery) {
    String environment = settings.environmentOf(branch).orElse(null);
    if (environment == null || (deleted && settings.protects(environment))) {
      return Optional.empty();
    }
    Change change = new Change(environment, deleted ? Action.PRUNE : Action.HEAD, null);
    return database.transaction(
        tx -> {
          takeTurn(tx);
          if (deleted && !CodeStore.isOrMayBeDeployed(tx, environment)) {
            return Optional.empty();
          }
          // A branch of the same name may be deleted twice, with the same payload.
          return DeployStore.startedBy(tx, delivery)
              .filter(earlier -> !deleted)
              .or(() -> DeployStore.willDo(tx, change))
              .or(() -> Optional.of(queue(tx, actor, List.of(change), delivery)));
        });
  }

  // The topic's row is held until the commit, so deploys become visible in the order of their ids.
  private static void takeTurn(Handle tx) {
    ChangeStore.publish(tx, DeployStore.TOPIC);
  }

  private static long queue(
      Handle tx, Actor actor, List<Change> changes, @Nullable String delivery) {
    if (DeployStore.waiting(tx) >= MOST_WAITING) {
      throw Problem.unavailable(MOST_WAITING + " deploys are waiting", Duration.ofSeconds(30));
    }
    long id = DeployStore.add(tx, actor, changes, delivery);
    Map<String, String> asked =
        changes.stream().collect(Collectors.toMap(Change::environment, Deploys::describe));
    AuditStore.add(tx, actor, "deploy.start", Long.toString(id), asked);
    return id;
  }

  private static String describe(Change change) {
    String action = change.action().name().toLowerCase(Locale.ROOT);
    return change.commit() == null ? action : action + " " + change.commit();
  }

  public Deploy get(long id) {
    return find(id, /* withOutput= */ false);
  }

  public Deploy withOutput(long id) {
    return find(id, /* withOutput= */ true);
  }

  private Deploy find(long id, boolean withOutput) {
    return database
        .query(db -> DeployStore.find(db, id, withOutput, secrets.current(db).redactor()))
        .orElseThrow(() -> Problem.notFound("There is no deploy " + id));
  }

  public Optional<Long> withToken(String token) {
    return token.matches("[0-9a-f]{32}")
        ? database.query(db -> DeployStore.withToken(db, token))
        : Optional.empty();
  }

  /** The newest first. */
  public List<DeploySummary> list(Filter filter, long before, int limit) {
    return database.query(db -> DeployStore.list(db, filter, before, limit));
  }

  /** In the order of "environment server". */
  public List<ServedCode> served(String after, int limit) {
    return database.query(db -> CodeStore.served(db, after, limit, secrets.current(db).redactor()));
  }

  /** Empty until that server has run r10k. */
  public Optional<String> r10kVersion(String server) {
    return database.query(db -> CodeStore.r10kVersion(db, server));
  }
}
