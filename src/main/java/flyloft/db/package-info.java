/** The Postgres pool, its migrations, the managed Postgres, and what makes servers a cluster. */
@NullMarked
package flyloft.db;

import org.jspecify.annotations.NullMarked;
