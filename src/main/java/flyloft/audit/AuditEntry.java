package flyloft.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/** One change, or one refused sign-in. */
public record AuditEntry(
    long id,
    Instant at,
    String actor,
    String via,
    String address,
    String action,
    String object,
    JsonNode details) {}
