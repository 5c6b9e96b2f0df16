/**
 * Puppet's environments as the disk has them now.
 *
 * <p>A scan watches each directory before it reads it, and remembers what it saw in a {@code
 * Survey}. A snapshot is handed out again only while its survey holds, so that nothing built on a
 * snapshot needs an invalidation of its own.
 */
@NullMarked
package flyloft.code;

import org.jspecify.annotations.NullMarked;
