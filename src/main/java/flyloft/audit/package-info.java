/**
 * Who changed what, when and from where. An entry is written in the transaction of its change, so
 * neither exists without the other.
 */
@NullMarked
package flyloft.audit;

import org.jspecify.annotations.NullMarked;
