package flyloft.doctor;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The doctor's own statements. Each only reads, and leaves nothing in its session. */
final class DiagnosisStore {
  /** An environment that a running server has yet to bring up to date. */
  record Behind(String server, String environment, boolean failed) {}

  private DiagnosisStore() {}

  static String setting(Handle db, String name) {
    return db.select("SELECT current_setting(?)", name).mapTo(String.class).one();
  }

  static boolean isStandby(Handle db) {
    return db.select("SELECT pg_is_in_recovery()").mapTo(boolean.class).one();
  }

  static int backend(Handle db) {
    return db.select("SELECT pg_backend_pid()").mapTo(int.class).one();
  }

  static Instant now(Handle db) {
    return db.select("SELECT clock_timestamp()").mapTo(OffsetDateTime.class).one().toInstant();
  }

  /** Whether a table's bare name is looked for in this schema first, once that exists. */
  static boolean looksFirstIn(Handle db, String schema) {
    return db.createQuery(
            """
            SELECT coalesce(current_schema() = :schema, false) OR :schema = replace(
              btrim(split_part(current_setting('search_path'), ',', 1), '" '), '$user', current_user)
            """)
        .bind("schema", schema)
        .mapTo(boolean.class)
        .one();
  }

  /** Whether this user may make the schema or, if it exists, use it and make tables in it. */
  static boolean mayBuild(Handle db, String schema) {
    return db.select(
            """
            SELECT coalesce(
              (SELECT has_schema_privilege(oid, 'CREATE') AND has_schema_privilege(oid, 'USAGE')
                FROM pg_namespace WHERE nspname = ?),
              has_database_privilege(current_database(), 'CREATE'))
            """,
            schema)
        .mapTo(boolean.class)
        .one();
  }

  static List<String> tables(Handle db, String schema) {
    return db.select("SELECT tablename FROM pg_tables WHERE schemaname = ?", schema)
        .mapTo(String.class)
        .list();
  }

  static List<String> deployingServers(Handle db) {
    return db.select("SELECT name FROM deploy_server_up ORDER BY name").mapTo(String.class).list();
  }

  // The error's text is left out, as it may hold what has become a secret since.
  static List<Behind> behind(Handle db) {
    return db.select(
            """
            SELECT up.name AS server, code.name AS environment,
              coalesce(served.step_id = code.step_id AND served.error <> '', false) AS failed
            FROM code_environment code CROSS JOIN deploy_server_up up
            LEFT JOIN code_served served ON server = up.name AND environment = code.name
            WHERE coalesce(code.commit, served.commit) IS NOT NULL
              AND NOT coalesce(served.step_id = code.step_id AND reached, false)
            ORDER BY 1, 2
            """)
        .map(
            (row, unused) ->
                new Behind(
                    row.getString("server"),
                    row.getString("environment"),
                    row.getBoolean("failed")))
        .list();
  }
}
