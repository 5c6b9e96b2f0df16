/** Between a snapshot and a hiera.yaml with its data directory, in both directions. */
@NullMarked
package flyloft.hiera.transfer;

import org.jspecify.annotations.NullMarked;
