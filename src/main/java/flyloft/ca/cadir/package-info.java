/** Moving in from the stock CA's directory, and out again. */
@NullMarked
package flyloft.ca.cadir;

import org.jspecify.annotations.NullMarked;
