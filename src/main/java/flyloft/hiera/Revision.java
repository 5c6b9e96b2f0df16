package flyloft.hiera;

import java.time.Instant;

/**
 * What one change did to one item.
 *
 * @param sealed whether the value rests encrypted, and so is never shown
 */
public record Revision(
    long version, Instant at, String author, String message, Edit edit, boolean sealed) {}
