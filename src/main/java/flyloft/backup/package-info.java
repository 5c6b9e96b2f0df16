/** One file with the database and its key, and the way back from it. See docs/backup.md. */
@NullMarked
package flyloft.backup;

import org.jspecify.annotations.NullMarked;
