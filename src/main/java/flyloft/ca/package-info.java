/** The Puppet CA, active on every server. Postgres holds all its state, and orders all changes. */
@NullMarked
package flyloft.ca;

import org.jspecify.annotations.NullMarked;
