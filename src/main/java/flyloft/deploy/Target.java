package flyloft.deploy;

import org.jspecify.annotations.Nullable;

/**
 * What a step makes of an environment.
 *
 * @param revision null for a removal
 */
record Target(long step, String environment, @Nullable Revision revision) {
  /** A commit of the control repository, and the branch that it is deployed as. */
  record Revision(String branch, String commit) {
    static @Nullable Revision of(@Nullable String branch, @Nullable String commit) {
      return branch == null || commit == null ? null : new Revision(branch, commit);
    }
  }
}
