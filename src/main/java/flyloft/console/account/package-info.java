/** Signing in and out. */
@NullMarked
package flyloft.console.account;

import org.jspecify.annotations.NullMarked;
