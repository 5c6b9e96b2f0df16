/** What a page gets and gives: visits, addresses, replies and calls of the API. */
@NullMarked
package flyloft.console.web;

import org.jspecify.annotations.NullMarked;
