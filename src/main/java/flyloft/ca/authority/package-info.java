/** Signing keys, the spaces that use them, and their CRLs and OCSP answers. */
@NullMarked
package flyloft.ca.authority;

import org.jspecify.annotations.NullMarked;
