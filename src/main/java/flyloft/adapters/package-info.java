/** Other products' interfaces, as thin layers over the services of Flyloft's own API. */
@NullMarked
package flyloft.adapters;

import org.jspecify.annotations.NullMarked;
