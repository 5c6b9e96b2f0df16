/** PQL text to PuppetDB's AST. It knows no fields: the query compiler checks those. */
@NullMarked
package flyloft.query.pql;

import org.jspecify.annotations.NullMarked;
