/** Requests, responses and errors, independent of the server that feeds them. */
@NullMarked
package flyloft.http;

import org.jspecify.annotations.NullMarked;
