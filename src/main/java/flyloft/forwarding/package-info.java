/**
 * The durable queue to other servers, and its first use: keeping other PuppetDBs current. Each
 * write queues a command in its own transaction, and one server at a time sends each destination's
 * queue, oldest first. A command may arrive twice, which PuppetDB takes as once.
 */
@NullMarked
package flyloft.forwarding;

import org.jspecify.annotations.NullMarked;
