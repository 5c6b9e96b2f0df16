/**
 * Code deploys. A deploy has a step for each environment, and the cluster takes one step at a time:
 * the first server to fetch fixes the commit, every server that is up builds it beside the code
 * that it serves, and only if all succeed does it become the environment's target. Each server then
 * brings its disk to the targets, which is also how one that was down catches up.
 */
@NullMarked
package flyloft.deploy;

import org.jspecify.annotations.NullMarked;
