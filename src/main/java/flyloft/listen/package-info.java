/** Extra ports, for clients with fixed habits. */
@NullMarked
package flyloft.listen;

import org.jspecify.annotations.NullMarked;
