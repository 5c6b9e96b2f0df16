package flyloft.backup;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements about whole schemas. Each name has been held against the setting's pattern. */
final class SchemaStore {
  private SchemaStore() {}

  static String quoted(String schema) {
    return '"' + schema + '"';
  }

  /** Must be the transaction's first statement. The snapshot lasts as long as the transaction. */
  static String exportSnapshot(Handle tx) {
    tx.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    tx.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
    return tx.select("SELECT pg_export_snapshot()").mapTo(String.class).one();
  }

  /** Keeps other restores of this schema out until the connection closes, however long it idles. */
  static boolean tryToLock(Handle db, String schema) {
    db.execute("SET idle_session_timeout = 0");
    return db.select("SELECT pg_try_advisory_lock(hashtextextended(?, 0))", "restore " + schema)
        .mapTo(boolean.class)
        .one();
  }

  static Instant now(Handle db) {
    return db.select("SELECT now()").mapTo(Instant.class).one();
  }

  static int postgresMajor(Handle db) {
    return db.select("SELECT CAST(current_setting('server_version_num') AS integer) / 10000")
        .mapTo(int.class)
        .one();
  }

  static int lastMigration(Handle db) {
    return db.select("SELECT max(CAST(version AS integer)) FROM flyway_schema_history")
        .mapTo(int.class)
        .one();
  }

  static boolean exists(Handle db, String schema) {
    return db.select("SELECT to_regnamespace(?) IS NOT NULL", quoted(schema))
        .mapTo(boolean.class)
        .one();
  }

  static boolean hasTable(Handle db, String schema, String table) {
    return db.select(
            "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = ? AND tablename = ?)",
            schema,
            table)
        .mapTo(boolean.class)
        .one();
  }

  static boolean holdsData(Handle db, String schema) {
    return db.select(
            "SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace(?))",
            quoted(schema))
        .mapTo(boolean.class)
        .one();
  }

  /** Where connections of this name come from. */
  static List<String> clients(Handle db, String applicationName) {
    db.execute("SELECT pg_stat_clear_snapshot()");
    return db.select(
            """
            SELECT DISTINCT coalesce(host(client_addr), 'an unknown address') FROM pg_stat_activity
            WHERE datname = current_database() AND application_name = left(?, 63) ORDER BY 1
            """,
            applicationName)
        .mapTo(String.class)
        .list();
  }

  static String renaming(String from, String to) {
    return "ALTER SCHEMA %s RENAME TO %s".formatted(quoted(from), quoted(to));
  }

  static void rename(Handle db, String from, String to) {
    db.execute(renaming(from, to));
    pointFunctionsHome(db, to);
  }

  /** Triggers find their tables by the name that their schema had when they were made. */
  static void pointFunctionsHome(Handle db, String schema) {
    db.select(
            """
            SELECT CAST(CAST(oid AS regprocedure) AS text) FROM pg_proc
            WHERE pronamespace = to_regnamespace(?)
              AND EXISTS (SELECT FROM unnest(proconfig) setting WHERE setting LIKE 'search_path=%')
            """,
            quoted(schema))
        .mapTo(String.class)
        .list()
        .forEach(
            function ->
                db.execute("ALTER FUNCTION " + function + " SET search_path = " + quoted(schema)));
  }

  /** A dump has no statistics, and without them the first queries are planned badly. */
  static void analyze(Handle db, String schema) {
    List<String> tables =
        db.select(
                """
                SELECT CAST(CAST(oid AS regclass) AS text) FROM pg_class
                WHERE relnamespace = to_regnamespace(?) AND relkind IN ('r', 'p')
                  AND NOT relispartition
                """,
                quoted(schema))
            .mapTo(String.class)
            .list();
    db.execute("ANALYZE " + String.join(", ", tables));
  }

  static void dropEmpty(Handle db, String schema) {
    db.execute("DROP SCHEMA IF EXISTS " + quoted(schema));
  }

  static void dropWithContents(Handle db, String schema) {
    db.execute("DROP SCHEMA IF EXISTS " + quoted(schema) + " CASCADE");
  }
}
