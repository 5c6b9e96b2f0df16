package flyloft.backup;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What a backup says of itself.
 *
 * @param takenAt the moment that it shows, by Postgres's clock
 * @param migration the number of the schema's last one
 * @param postgres the major version
 * @param keyIds the keys that open its database
 * @param sha256 of each other entry
 */
@JsonNaming(SnakeCaseStrategy.class)
public record Manifest(
    int format,
    String flyloft,
    String takenAt,
    String schema,
    int migration,
    int postgres,
    List<String> keyIds,
    Map<String, String> sha256) {
  static final int FORMAT = 1;

  public Manifest {
    Objects.requireNonNull(flyloft);
    takenAt = Instant.parse(takenAt).toString();
    keyIds = List.copyOf(keyIds);
    sha256 = Map.copyOf(sha256);
    // It goes into SQL as a name.
    if (!schema.matches("[a-z_][a-z0-9_]{0,62}")) {
      throw new IllegalArgumentException("Not the name of a schema");
    }
  }
}
