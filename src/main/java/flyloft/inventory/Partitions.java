package flyloft.inventory;

import flyloft.http.Problem;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Makes and drops the partitions of a day in UTC. Table names never come from a client. */
final class Partitions {
  private static final String LOCK =
      "SELECT pg_advisory_xact_lock(CAST(CAST('report' AS regclass) AS bigint))";

  private static final int MOST_FUTURE_DAYS = 100;

  private Partitions() {}

  static void ensure(Handle tx, Instant time, Instant now, String... tables) {
    LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
    if (missing(tx, day, tables).isEmpty()) {
      return;
    }
    tx.execute(LOCK);
    limitFuture(tx, tables[0], day, now);
    for (String table : missing(tx, day, tables)) {
      // Unlike CREATE TABLE ... PARTITION OF, this does not wait for running queries.
      tx.execute("CREATE TABLE %s (LIKE %s)".formatted(name(table, day), table));
      tx.execute(
          "ALTER TABLE %s ATTACH PARTITION %s FOR VALUES FROM ('%s 00:00Z') TO ('%s 24:00Z')"
              .formatted(table, name(table, day), day, day));
    }
  }

  /** Retention never comes to such days, and every query pays for each partition. */
  private static void limitFuture(Handle tx, String table, LocalDate day, Instant now) {
    LocalDate tomorrow = LocalDate.ofInstant(now, ZoneOffset.UTC).plusDays(1);
    if (day.isAfter(tomorrow)
        && days(tx, table).stream()
                .filter(known -> known.isAfter(tomorrow) && !known.equals(day))
                .count()
            >= MOST_FUTURE_DAYS) {
      throw Problem.invalid(
          "The producer_timestamp is on %s, and data is already stored for %d other future days"
              .formatted(day, MOST_FUTURE_DAYS));
    }
  }

  // Read from pg_class, as to_regclass may answer from a cache that is older than the lock.
  private static List<String> missing(Handle tx, LocalDate day, String... tables) {
    return tx.createQuery(
            """
            SELECT parent FROM unnest(:tables) AS parent WHERE NOT EXISTS (
              SELECT FROM pg_class WHERE relname = CAST(parent || :suffix AS name)
                AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema))
            """)
        .bindArray("tables", String.class, (Object[]) tables)
        .bind("suffix", name("", day))
        .mapTo(String.class)
        .list();
  }

  /** The days of a table that ended by this time. */
  static List<LocalDate> endedBy(Handle db, String table, Instant time) {
    LocalDate today = LocalDate.ofInstant(time, ZoneOffset.UTC);
    return days(db, table).stream().filter(today::isAfter).toList();
  }

  private static List<LocalDate> days(Handle db, String table) {
    return db
        .createQuery(
            """
            SELECT right(relname, 8) FROM pg_inherits JOIN pg_class ON oid = inhrelid
            WHERE inhparent = CAST(:table AS regclass) ORDER BY 1
            """)
        .bind("table", table)
        .mapTo(String.class)
        .list()
        .stream()
        .map(day -> LocalDate.parse(day, DateTimeFormatter.BASIC_ISO_DATE))
        .toList();
  }

  /** Writers queue behind this while it waits for running queries, so it soon gives up. */
  static void drop(Handle tx, LocalDate day, String... tables) {
    tx.execute("SET LOCAL lock_timeout = '500ms'");
    tx.execute(LOCK);
    for (String table : tables) {
      tx.execute("DROP TABLE IF EXISTS " + name(table, day));
    }
  }

  private static String name(String table, LocalDate day) {
    return table + "_" + day.format(DateTimeFormatter.BASIC_ISO_DATE);
  }
}
