/**
 * Impact analysis: what a change would do to each node, found by compiling only the nodes whose
 * last compile read something that it touches. An analysis is a stored run, which one server works
 * through and any can report.
 */
@NullMarked
package flyloft.impact;

import org.jspecify.annotations.NullMarked;
