/**
 * The machinery of /flyloft/api/v1. One table of endpoints gives the routes, the OpenAPI document
 * and the CLI's commands.
 */
@NullMarked
package flyloft.api;

import org.jspecify.annotations.NullMarked;
