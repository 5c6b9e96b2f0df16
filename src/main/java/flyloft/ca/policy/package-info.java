/** What may be signed, and what is signed without asking. */
@NullMarked
package flyloft.ca.policy;

import org.jspecify.annotations.NullMarked;
