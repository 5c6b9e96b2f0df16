package flyloft.backup;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements that make it safe to go on from an earlier moment. */
final class RewindStore {
  private RewindStore() {}

  /**
   * Numbers that were given out since the backup live on in certificates, CRLs and the directories
   * of deployed code. So each counter leaps to the clock's milliseconds, which no counting keeps up
   * with. One that was beyond them already leaps by the time that has passed.
   */
  static void leapCounters(Handle tx, Instant takenAt, Instant now) {
    long clock = now.toEpochMilli();
    long passed = Duration.between(takenAt, now).abs().toMillis();
    String steps =
        tx.select("SELECT pg_get_serial_sequence('deploy_step', 'id')").mapTo(String.class).one();
    for (String sequence : List.of("ca_serial", steps)) {
      tx.createUpdate(
              """
              SELECT setval(CAST(:sequence AS regclass),
                greatest(:clock, nextval(CAST(:sequence AS regclass)) + :passed))
              """)
          .bind("sequence", sequence)
          .bind("clock", clock)
          .bind("passed", passed)
          .execute();
    }
    tx.execute(
        """
        UPDATE ca_crl SET number = greatest(?, number + ?), covers = NULL
        WHERE authority IN (SELECT name FROM ca_authority WHERE sealed_key IS NOT NULL)
        """,
        clock,
        passed);
  }

  static void markServersStopped(Handle tx) {
    tx.execute("UPDATE server SET stopped = true");
    tx.execute("UPDATE job_agent SET left_at = now() WHERE left_at IS NULL");
  }

  static List<String> deployedEnvironments(Handle db) {
    return db.select("SELECT name FROM code_environment ORDER BY name").mapTo(String.class).list();
  }
}
