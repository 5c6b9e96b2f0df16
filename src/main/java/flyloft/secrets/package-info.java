/** Encryption at rest, keyed digests, and the redacted copies that queries see. */
@NullMarked
package flyloft.secrets;

import org.jspecify.annotations.NullMarked;
