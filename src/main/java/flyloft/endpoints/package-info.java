/** The endpoints of /flyloft/api/v1: thin adapters over each feature's own classes. */
@NullMarked
package flyloft.endpoints;

import org.jspecify.annotations.NullMarked;
