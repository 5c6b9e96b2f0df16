package flyloft.deploy;

import flyloft.db.Columns;
import flyloft.deploy.Target.Revision;
import flyloft.secrets.Redactor;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements about which servers deploy, what they are to serve, and what they do serve. */
final class CodeStore {
  /**
   * How far a server has come towards a step's target.
   *
   * @param commit the one that it serves
   */
  record Report(long step, boolean reached, @Nullable String commit, String error) {}

  private CodeStore() {}

  static void join(Handle db, String server) {
    db.execute("INSERT INTO deploy_server VALUES (?) ON CONFLICT DO NOTHING", server);
  }

  static void leave(Handle db, String server) {
    db.execute("DELETE FROM deploy_server WHERE name = ?", server);
  }

  static void setR10kVersion(Handle db, String server, String version) {
    db.execute("UPDATE deploy_server SET r10k_version = ? WHERE name = ?", version, server);
  }

  static Optional<String> r10kVersion(Handle db, String server) {
    return db.select("SELECT r10k_version FROM deploy_server WHERE name = ?", server)
        .mapTo(String.class)
        .findOne();
  }

  /** Makes a step its environment's target. */
  static void adopt(Handle tx, long step) {
    tx.execute(
        """
        INSERT INTO code_environment
        SELECT environment, id, deploy_id, branch, commit, modules FROM deploy_step WHERE id = ?
        ON CONFLICT (name) DO UPDATE SET step_id = excluded.step_id, deploy_id = excluded.deploy_id,
          branch = excluded.branch, commit = excluded.commit, modules = excluded.modules,
          changed_at = now()
        """,
        step);
  }

  static List<Target> targets(Handle db) {
    return db.select("SELECT step_id, name, branch, commit FROM code_environment ORDER BY name")
        .map(
            (row, unused) ->
                new Target(
                    row.getLong("step_id"),
                    row.getString("name"),
                    Revision.of(row.getString("branch"), row.getString("commit"))))
        .list();
  }

  static List<String> deployed(Handle db) {
    return db.select("SELECT name FROM code_environment WHERE commit IS NOT NULL ORDER BY name")
        .mapTo(String.class)
        .list();
  }

  /** Whether it is deployed, or a step that has not finished may make it so. */
  static boolean isOrMayBeDeployed(Handle db, String environment) {
    return db.createQuery(
            """
            SELECT EXISTS (SELECT FROM code_environment WHERE name = :name AND commit IS NOT NULL)
              OR EXISTS (SELECT FROM deploy_step WHERE environment = :name AND finished_at IS NULL)
            """)
        .bind("name", environment)
        .mapTo(boolean.class)
        .one();
  }

  static void report(Handle db, String server, String environment, Report report) {
    db.execute(
        """
        INSERT INTO code_served VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT (server, environment) DO UPDATE SET step_id = excluded.step_id,
          reached = excluded.reached, commit = excluded.commit, error = excluded.error
        """,
        server,
        environment,
        report.step(),
        report.reached(),
        report.commit(),
        report.error());
  }

  /** A removed environment shows only where it is still served. */
  static List<ServedCode> served(Handle db, String after, int limit, Redactor redactor) {
    return db.select(
            """
            SELECT code.name AS environment, deploy_server.name AS server, branch, code.commit,
              deploy_id, changed_at, served.commit AS server_commit,
              deploy_server.name IN (SELECT name FROM deploy_server_up) AS up,
              coalesce(served.step_id = code.step_id AND reached, false) AS current,
              CASE WHEN served.step_id = code.step_id THEN error ELSE '' END AS error
            FROM code_environment code CROSS JOIN deploy_server
            LEFT JOIN code_served served ON server = deploy_server.name AND environment = code.name
            WHERE coalesce(code.commit, served.commit) IS NOT NULL
              AND (code.name || ' ' || deploy_server.name) COLLATE "C" > ?
            ORDER BY (code.name || ' ' || deploy_server.name) COLLATE "C" LIMIT ?
            """,
            after,
            limit)
        .map(
            (row, unused) ->
                new ServedCode(
                    row.getString("environment"),
                    row.getString("server"),
                    row.getBoolean("up"),
                    row.getBoolean("current"),
                    row.getString("branch"),
                    row.getString("commit"),
                    row.getString("server_commit"),
                    row.getLong("deploy_id"),
                    Columns.time(row, "changed_at"),
                    redactor.text(row.getString("error"))))
        .list();
  }
}
