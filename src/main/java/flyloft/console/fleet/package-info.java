/** The overview, nodes, reports, facts and queries. */
@NullMarked
package flyloft.console.fleet;

import org.jspecify.annotations.NullMarked;
