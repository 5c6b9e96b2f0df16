package flyloft.deploy;

import flyloft.http.Problem;
import org.jspecify.annotations.Nullable;

/** What a deploy asks of one environment. */
public record Change(String environment, Action action, @Nullable String commit) {
  /** Stands for the steps that it becomes once a server has listed the branches. */
  public static final Change EVERYTHING = new Change("*", Action.EVERY_BRANCH, null);

  /** What to do with it. */
  public enum Action {
    /** The branch's head, which must be the commit if one is given. */
    HEAD,
    /** The commit, which must be on the branch. */
    COMMIT,
    REMOVE,
    /** Removes it if its branch is gone, and otherwise takes the head. */
    PRUNE,
    EVERY_BRANCH
  }

  public Change {
    if (action != Action.EVERY_BRANCH && !isEnvironment(environment)) {
      throw Problem.invalid(
          "An environment's name has up to 200 letters, digits and underscores: the branch my-fix"
              + " is deployed as my_fix");
    }
    if (commit != null && !isCommit(commit)) {
      throw Problem.invalid("Give a commit in full, as 40 hex digits in lower case");
    }
  }

  public static boolean isEnvironment(String name) {
    return name.matches("\\w{1,200}");
  }

  public static boolean isCommit(String text) {
    return text.matches("[0-9a-f]{40}");
  }
}
