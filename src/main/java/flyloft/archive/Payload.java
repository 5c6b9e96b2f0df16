package flyloft.archive;

import java.time.Instant;

/** What is stored, as the JSON of a command in its current version. It holds no secrets. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Payload(String certname, Instant producedAt, byte[] json) {}
