/** The life of a name: requested, signed, renewed, revoked and removed. */
@NullMarked
package flyloft.ca.enrol;

import org.jspecify.annotations.NullMarked;
