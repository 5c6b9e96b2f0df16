/**
 * What each node is given: node groups, an ENC's answer, and external data. The groups are one
 * immutable {@link flyloft.classify.GroupTree}, on which a node is tried for every request. Only
 * the result is an input of its catalog, so an edit recompiles exactly the nodes that it changes.
 */
@NullMarked
package flyloft.classify;

import org.jspecify.annotations.NullMarked;
