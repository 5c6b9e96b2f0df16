/** Finds what is wrong with an installation, and says how to fix it. It changes nothing. */
@NullMarked
package flyloft.doctor;

import org.jspecify.annotations.NullMarked;
