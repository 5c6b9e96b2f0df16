/**
 * Hiera's levels, keys and values. Postgres holds every revision, and each server holds the newest
 * as an immutable {@link flyloft.hiera.Snapshot}, which lookups read without a round trip.
 */
@NullMarked
package flyloft.hiera;

import org.jspecify.annotations.NullMarked;
