/** Code deploys: what each server serves, their history, and starting one. */
@NullMarked
package flyloft.console.deploys;

import org.jspecify.annotations.NullMarked;
