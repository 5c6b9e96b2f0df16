package flyloft.deploy;

import flyloft.deploy.Change.Action;
import flyloft.deploy.Target.Revision;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * This server's copy of the control repository. r10k deploys only a branch's head, so it is given
 * this copy, whose one branch stands at the commit that the cluster has agreed on.
 */
record ControlRepo(DeploySettings settings, Path dir, Attempt attempt) {
  private static final String UPSTREAM = "refs/upstream/";
  private static final String HEADS = "refs/heads/";

  /** The head of each of the remote's branches, now. */
  List<Revision> fetch() throws IOException {
    attempt.read("git", "init", "--quiet", "--bare", dir.toString());
    attempt.run(fetching("+" + HEADS + "*:" + UPSTREAM + "*"));
    return refs(UPSTREAM);
  }

  private String[] fetching(String what) {
    return git("fetch", "--quiet", "--prune", "--no-tags", "--", settings.remote(), what);
  }

  private List<Revision> refs(String prefix) throws IOException {
    return attempt
        .read(git("for-each-ref", "--format=%(objectname) %(refname)", prefix))
        .lines()
        .map(line -> line.split(" " + prefix, 2))
        .filter(parts -> parts.length == 2 && Change.isCommit(parts[0]))
        .map(parts -> new Revision(parts[1], parts[0]))
        .toList();
  }

  /** What a change means now. Empty for a removal. */
  Optional<Revision> resolve(Change change) throws IOException {
    if (change.action() == Action.REMOVE) {
      return Optional.empty();
    }
    Revision head = head(change.environment()).orElse(null);
    if (head == null) {
      if (change.action() == Action.PRUNE) {
        return Optional.empty();
      }
      throw new DeployFailure("The control repository has no branch for " + change.environment());
    }
    String commit = Objects.requireNonNullElse(change.commit(), head.commit());
    if (commit.equals(head.commit())) {
      return Optional.of(head);
    } else if (change.action() != Action.COMMIT) {
      throw new DeployFailure(
          "The branch %s is at %s, expected %s".formatted(head.branch(), head.commit(), commit));
    }
    // Otherwise the right to deploy would put any branch's code into production.
    if (attempt.probe(git("merge-base", "--is-ancestor", commit, head.commit())) != 0) {
      throw new DeployFailure("%s is not on the branch %s".formatted(commit, head.branch()));
    }
    return Optional.of(new Revision(head.branch(), commit));
  }

  // A branch of the very name wins, so that pushing my-app cannot take over my_app.
  private Optional<Revision> head(String environment) throws IOException {
    List<Revision> fitting =
        fetch().stream()
            .filter(each -> settings.environmentOf(each.branch()).equals(Optional.of(environment)))
            .toList();
    Optional<Revision> exact =
        fitting.stream().filter(each -> each.branch().equals(environment)).findAny();
    if (exact.isEmpty() && fitting.size() > 1) {
      throw new DeployFailure(
          "The branches %s would all be the environment %s"
              .formatted(fitting.stream().map(Revision::branch).toList(), environment));
    }
    return exact.or(() -> fitting.stream().findAny());
  }

  /** Leaves this revision as the copy's only branch. */
  void offer(Revision revision) throws IOException {
    if (lacks(revision)) {
      fetch();
    }
    // After a forced push, the remote may still give it by name.
    if (lacks(revision)) {
      attempt.run(fetching(revision.commit()));
    }
    for (Revision earlier : refs(HEADS)) {
      attempt.run(git("update-ref", "-d", HEADS + earlier.branch()));
    }
    attempt.run(git("update-ref", HEADS + revision.branch(), revision.commit()));
  }

  private boolean lacks(Revision revision) throws IOException {
    return attempt.probe(
            git("rev-list", "--quiet", "--objects", revision.commit(), "--not", "--all"))
        != 0;
  }

  private String[] git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "--git-dir", dir.toString()));
    command.addAll(List.of(arguments));
    return command.toArray(String[]::new);
  }
}
