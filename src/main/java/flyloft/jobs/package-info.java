/**
 * Jobs on nodes. An agent's event stream is only a doorbell: all state moves by its two requests, a
 * claim and a report, and both can be repeated on any server. A run leaves {@code waiting} once,
 * under its job's lock, for one process of the agent, which is why nothing runs twice.
 */
@NullMarked
package flyloft.jobs;

import org.jspecify.annotations.NullMarked;
