/**
 * Puts Flyloft into Puppet Server's configuration, and takes it out. {@link flyloft.wiring.Wiring}
 * works out a whole {@link flyloft.wiring.Plan} before anything is written, so a refusal changes
 * nothing. The edit of each kind of file is a function from text to text.
 */
@NullMarked
package flyloft.wiring;

import org.jspecify.annotations.NullMarked;
