/**
 * Scanners' results, patch results and the patching fact. No agent run does any work here: the fact
 * is read from the inventory when someone asks, and once an hour for its history.
 */
@NullMarked
package flyloft.compliance;

import org.jspecify.annotations.NullMarked;
