package flyloft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** What the node commands read and drop beside the inventory's own calls. */
final class NodeStatusStore {
  private static final String STATUS =
      """
      SELECT json_build_object('certname', certname, 'deactivated', %s, 'expired', %s,
        'facts_timestamp', %s, 'facts_environment', facts_environment,
        'catalog_timestamp', %s, 'catalog_environment', catalog_environment,
        'report_timestamp', %s, 'report_environment', report_environment,
        'latest_report_status', report_status, 'latest_report_hash', encode(report_hash, 'hex'))
      FROM node WHERE certname = ?
      """
          .formatted(
              time("deactivated"),
              time("expired"),
              time("facts_received_at"),
              time("catalog_received_at"),
              time("report_end_time"));

  private NodeStatusStore() {}

  private static String time(String column) {
    return "to_char(" + column + " AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"')";
  }

  /** Active or not, with the names that {@code /nodes} gives its fields. */
  static Optional<JsonNode> find(Handle db, String certname) {
    return db.select(STATUS, certname)
        .mapTo(String.class)
        .findOne()
        .map(json -> Json.read(json.getBytes(UTF_8)));
  }

  static int dropCachedCatalogs(Handle db, String certname) {
    return db.execute("DELETE FROM cached_catalog WHERE certname = ?", certname);
  }
}
