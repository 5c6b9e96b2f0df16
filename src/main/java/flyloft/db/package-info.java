/** The Postgres pool, its migrations, and the managed Postgres. */
@NullMarked
package flyloft.db;

import org.jspecify.annotations.NullMarked;
