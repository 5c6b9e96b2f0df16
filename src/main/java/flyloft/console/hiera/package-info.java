/** Hiera: keys, values, models, levels and history. */
@NullMarked
package flyloft.console.hiera;

import org.jspecify.annotations.NullMarked;
