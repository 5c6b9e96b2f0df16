/** Reads flyloft.conf, and refuses a wrong setting by name. */
@NullMarked
package flyloft.config;

import org.jspecify.annotations.NullMarked;
