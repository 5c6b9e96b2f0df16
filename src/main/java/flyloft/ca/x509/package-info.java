/** Keys, requests, certificates and CRLs as values. Nothing here knows the database. */
@NullMarked
package flyloft.ca.x509;

import org.jspecify.annotations.NullMarked;
