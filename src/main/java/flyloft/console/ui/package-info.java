/** The parts that pages are built from. Their styles are in console.css. */
@NullMarked
package flyloft.console.ui;

import org.jspecify.annotations.NullMarked;
