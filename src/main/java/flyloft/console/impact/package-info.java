/** Impact analyses: their own pages, and the panel that editors show before a save. */
@NullMarked
package flyloft.console.impact;

import org.jspecify.annotations.NullMarked;
