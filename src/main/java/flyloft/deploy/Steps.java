package flyloft.deploy;

import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.deploy.Attempts.Outcome;
import flyloft.deploy.Change.Action;
import flyloft.deploy.DeployStep.State;
import flyloft.deploy.StepStore.Open;
import flyloft.deploy.StepStore.Part;
import flyloft.deploy.Target.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * This server's part in the step that the cluster is at. Whichever server first sees that a stage
 * is over moves the step on, so none leads and any may die.
 */
record Steps(DeploySettings settings, Database database, Builder builder) {
  /** False if it has to wait for other servers. */
  boolean advance(Open step) {
    return switch (step.state()) {
      case QUEUED -> step.change().action() == Action.EVERY_BRANCH ? expand(step) : resolve(step);
      case BUILDING -> build(step);
      default -> finish(step);
    };
  }

  private boolean resolve(Open step) {
    Outcome<Optional<Revision>> outcome =
        builder.attempts().make(attempt -> builder.control(attempt).resolve(step.change()));
    Optional<Revision> revision = outcome.value();
    return revision == null
        ? refuse(step, outcome.build())
        : move(step, tx -> StepStore.begin(tx, step.id(), revision.orElse(null)));
  }

  private boolean expand(Open step) {
    Outcome<List<String>> outcome =
        builder.attempts().make(attempt -> environments(builder.control(attempt).fetch()));
    List<String> present = outcome.value();
    if (present == null) {
      return refuse(step, outcome.build());
    }
    return move(
        step,
        tx -> {
          List<Change> changes = new ArrayList<>();
          present.forEach(name -> changes.add(new Change(name, Action.HEAD, null)));
          CodeStore.deployed(tx).stream()
              .filter(name -> !present.contains(name) && !settings.protects(name))
              .forEach(name -> changes.add(new Change(name, Action.PRUNE, null)));
          StepStore.replace(tx, step, changes);
        });
  }

  private List<String> environments(List<Revision> heads) {
    List<String> names =
        heads.stream()
            .flatMap(head -> settings.environmentOf(head.branch()).stream())
            .distinct()
            .toList();
    if (names.isEmpty()) {
      throw new DeployFailure("The control repository has no branch to deploy");
    }
    return names;
  }

  private boolean refuse(Open step, DeployBuild build) {
    return move(
        step,
        tx -> {
          StepStore.record(tx, step.id(), build);
          StepStore.finish(tx, step.id(), State.FAILED, build.server() + ": " + build.error());
        });
  }

  private boolean build(Open step) {
    String server = builder.attempts().server();
    List<Part> builds = database.query(db -> StepStore.builds(db, step.id()));
    if (builds.stream().noneMatch(part -> part.server().equals(server) && part.error() != null)) {
      builder.build(step.target());
      return true;
    }
    return areOver(builds)
        && move(
            step,
            tx -> {
              String errors = errors(StepStore.builds(tx, step.id()));
              if (errors.isEmpty()) {
                StepStore.beginSwitch(tx, step.id());
                CodeStore.adopt(tx, step.id());
              } else {
                StepStore.finish(tx, step.id(), State.FAILED, errors);
              }
            });
  }

  private boolean finish(Open step) {
    List<Part> switches = database.query(db -> StepStore.switches(db, step.id()));
    String errors = errors(switches);
    State done = step.target().revision() == null ? State.REMOVED : State.DEPLOYED;
    return areOver(switches)
        && move(
            step,
            tx ->
                StepStore.finish(
                    tx,
                    step.id(),
                    errors.isEmpty() ? done : State.FAILED,
                    errors.isEmpty()
                        ? ""
                        : "It was built, but these keep trying to switch. " + errors));
  }

  private static boolean areOver(List<Part> parts) {
    return parts.stream().allMatch(part -> part.error() != null);
  }

  private static String errors(List<Part> parts) {
    return parts.stream()
        .filter(part -> part.error() != null && !part.error().isEmpty())
        .map(part -> part.server() + ": " + part.error())
        .collect(Collectors.joining("; "));
  }

  // Either this server or another has then moved it on.
  private boolean move(Open step, Consumer<Handle> change) {
    database.inTransaction(
        tx -> {
          ChangeStore.publish(tx, DeployStore.TOPIC);
          if (StepStore.lock(tx, step)) {
            change.accept(tx);
          }
        });
    return true;
  }
}
