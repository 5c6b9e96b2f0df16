/**
 * The classes of an environment, with their parameters and types. It reads only the headings of
 * manifests, and needs no JRuby, so a command sees the same as a server.
 */
@NullMarked
package flyloft.manifests;

import org.jspecify.annotations.NullMarked;
