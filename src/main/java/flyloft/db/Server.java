package flyloft.db;

import java.time.Instant;
import java.util.List;

/**
 * A server in the register.
 *
 * @param name its certname
 * @param version its Flyloft's
 * @param fileKeyId names the key in its key file
 * @param up whether it has not stopped, and was heard from in the last half minute
 */
public record Server(
    String name, String version, String fileKeyId, Instant startedAt, Instant seenAt, boolean up) {
  /** Every server that ran in the last week, by name. */
  public static List<Server> all(Database database) {
    return database.query(ServerStore::list);
  }
}
