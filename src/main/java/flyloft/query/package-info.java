/**
 * PuppetDB's query API. PQL parses to the AST, and the AST compiles to parameterised SQL through
 * one table of entities and fields. Every entity is read through the caller's {@link
 * flyloft.query.NodeScope}.
 */
@NullMarked
package flyloft.query;

import org.jspecify.annotations.NullMarked;
