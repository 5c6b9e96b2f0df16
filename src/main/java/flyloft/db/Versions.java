package flyloft.db;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The version of each shared input, for one request. All are read in one round trip, when the first
 * is asked for, so they hold every change that was committed before the request came.
 */
public final class Versions {
  private final Database database;
  private @Nullable Map<String, Long> read;

  public Versions(Database database) {
    this.database = database;
  }

  /** 0 for a topic that was never published. */
  public long of(String topic) {
    if (read == null) {
      read = database.query(ChangeStore::versions);
    }
    return read.getOrDefault(topic, 0L);
  }
}
