/**
 * PuppetDB's HTTP API around the query engine: who may call, commands, administration, status and
 * metrics. Paths arrive as they were sent, because titles and fact values hold escaped slashes.
 */
@NullMarked
package flyloft.pdb;

import org.jspecify.annotations.NullMarked;
