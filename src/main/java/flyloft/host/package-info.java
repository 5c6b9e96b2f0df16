/** The only Java that the Clojure shim and Ruby call. It builds and wires the rest. */
@NullMarked
package flyloft.host;

import org.jspecify.annotations.NullMarked;
