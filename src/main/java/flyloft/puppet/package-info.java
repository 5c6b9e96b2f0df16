/** What all agent routes share: Puppet's settings, its conventions, and passing a request on. */
@NullMarked
package flyloft.puppet;

import org.jspecify.annotations.NullMarked;
