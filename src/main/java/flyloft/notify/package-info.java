/**
 * Sends reports and events to HTTP receivers, through the queue of {@link flyloft.forwarding}. A
 * report is queued in the transaction that stores it. Other events are found by looking at the
 * database, so their features know nothing of this one, and a command's changes count too.
 */
@NullMarked
package flyloft.notify;

import org.jspecify.annotations.NullMarked;
