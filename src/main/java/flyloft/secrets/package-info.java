/**
 * Encryption at rest, keyed digests, the site's secrets, and the redacted copies that queries see.
 */
@NullMarked
package flyloft.secrets;

import org.jspecify.annotations.NullMarked;
