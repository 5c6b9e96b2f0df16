/**
 * Puppet's file server. It gives the answers that succeed and the plain "not found"; any request
 * that Puppet would fail goes on to Puppet, so that the wording and the log stay Puppet's own.
 */
@NullMarked
package flyloft.files;

import org.jspecify.annotations.NullMarked;
