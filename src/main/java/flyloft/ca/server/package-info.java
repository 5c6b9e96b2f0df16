/** What a server needs of the CA for itself: its files, and its own certificate. */
@NullMarked
package flyloft.ca.server;

import org.jspecify.annotations.NullMarked;
