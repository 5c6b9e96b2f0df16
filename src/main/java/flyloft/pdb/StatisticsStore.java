package flyloft.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jdbi.v3.core.Handle;

/** What Postgres says of itself and of Flyloft's schema. */
final class StatisticsStore {
  private StatisticsStore() {}

  /** As JSON, under the names that PuppetDB's summary-stats has for the same things. */
  static byte[] summary(Handle handle, String version) {
    return handle
        .createQuery(
            """
            SELECT json_build_object(
              'version', CAST(:version AS text),
              'table_usage',
                (SELECT json_agg(t) FROM pg_stat_user_tables t WHERE schemaname = current_schema),
              'index_usage',
                (SELECT json_agg(i) FROM pg_stat_user_indexes i WHERE schemaname = current_schema),
              'database_usage',
                (SELECT json_agg(d) FROM (
                  SELECT datname, pg_database_size(oid) AS size
                  FROM pg_database WHERE datname = current_database()) d),
              'relation_usage',
                (SELECT json_agg(r ORDER BY size DESC) FROM (
                  SELECT schemaname AS nspname, relname, pg_total_relation_size(relid) AS size
                  FROM pg_stat_user_tables WHERE schemaname = current_schema) r))
            """)
        .bind("version", version)
        .mapTo(String.class)
        .one()
        .getBytes(UTF_8);
  }
}
