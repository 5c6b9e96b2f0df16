/**
 * Stored nodes as the API and the CLI show and change them. Every statement holds the caller's
 * scope, so a node outside it looks like one that does not exist.
 */
@NullMarked
package flyloft.nodes;

import org.jspecify.annotations.NullMarked;
