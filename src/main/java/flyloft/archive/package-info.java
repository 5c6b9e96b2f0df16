/**
 * Moves the inventory in and out in PuppetDB's archive format: a gzipped tar with one command's
 * payload in each file. Both directions stream.
 */
@NullMarked
package flyloft.archive;

import org.jspecify.annotations.NullMarked;
