/** The {@code puppetserver flyloft} command, which runs in a JVM of its own. */
@NullMarked
package flyloft.cli;

import org.jspecify.annotations.NullMarked;
