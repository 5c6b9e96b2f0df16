/**
 * Answers Hiera's questions from one snapshot: which levels a node has, and what they merge to.
 *
 * <p>Puppet interpolates each level's value before it merges, and only Puppet knows a compile's
 * variables. So Java merges wherever that order cannot matter, and otherwise hands Puppet the
 * values. It does the same with a merge that would fail, so that the error is Puppet's own.
 */
@NullMarked
package flyloft.hiera.lookup;

import org.jspecify.annotations.NullMarked;
