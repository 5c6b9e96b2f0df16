/** The parts of forms that change rules and data. Their styles and scripts are editors.*. */
@NullMarked
package flyloft.console.editors;

import org.jspecify.annotations.NullMarked;
