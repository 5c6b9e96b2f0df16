/** The CA's SQL. The caller owns the transaction. */
@NullMarked
package flyloft.ca.store;

import org.jspecify.annotations.NullMarked;
