/**
 * The CA's certificates as a user of the API may see and change them. It is apart from the CA,
 * which knows nothing of users or stored nodes.
 */
@NullMarked
package flyloft.certificates;

import org.jspecify.annotations.NullMarked;
