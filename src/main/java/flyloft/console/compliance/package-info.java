/** Patching and compliance, by fleet and by node. */
@NullMarked
package flyloft.console.compliance;

import org.jspecify.annotations.NullMarked;
