package flyloft.jobs;

import flyloft.db.Columns;
import flyloft.query.NodeScope;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The statements on which agents are connected, and which of them have something to do. */
public final class AgentStore {
  /** An agent that holds a connection to a server. */
  public record JobAgent(String node, String server, Instant connectedAt) {}

  private AgentStore() {}

  static void connect(Handle db, String server, Collection<String> certnames) {
    db.createUpdate(
            """
            INSERT INTO job_agent SELECT unnest(:names), :server
            ON CONFLICT (certname, server) DO UPDATE SET connected_at = now(), left_at = NULL
            """)
        .bindArray("names", String.class, certnames)
        .bind("server", server)
        .execute();
  }

  static void disconnect(Handle db, String server, Collection<String> certnames) {
    db.createUpdate(
            "UPDATE job_agent SET left_at = now() WHERE server = :server AND certname = ANY(:names)")
        .bindArray("names", String.class, certnames)
        .bind("server", server)
        .execute();
  }

  /** At a server's start. */
  static void disconnectAll(Handle db, String server) {
    db.execute("UPDATE job_agent SET left_at = now() WHERE server = ? AND left_at IS NULL", server);
    db.execute(
        """
        DELETE FROM job_agent
        WHERE left_at < now() - interval '1 day' OR server NOT IN (SELECT name FROM server)
        """);
  }

  static Set<String> onlineAmong(Handle db, List<String> certnames) {
    return db.createQuery("SELECT certname FROM job_agent_online WHERE certname = ANY(:names)")
        .bindArray("names", String.class, certnames)
        .mapTo(String.class)
        .set();
  }

  public static List<JobAgent> online(Handle db, NodeScope scope, String after, int limit) {
    return scope
        .applyTo(
            db.createQuery(
                """
                SELECT DISTINCT ON (certname) certname, server, connected_at FROM job_agent_online
                WHERE certname > :after
                  AND (:all OR certname IN (SELECT certname FROM node WHERE id IN (<scope>)))
                ORDER BY certname, connected_at DESC LIMIT :limit
                """))
        .bind("after", after)
        .bind("all", scope.isAll())
        .bind("limit", limit)
        .map(
            (row, unused) ->
                new JobAgent(
                    row.getString("certname"),
                    row.getString("server"),
                    Columns.time(row, "connected_at")))
        .list();
  }

  /**
   * This server's agents that have a run to stop, or could begin one: for each job as many as it
   * has room for, up to {@code most}, and {@code spare} more.
   */
  static List<String> withWork(Handle db, String server, int most, int spare) {
    return db.createQuery(
            """
            SELECT certname FROM job_run JOIN job_agent USING (certname)
            WHERE cancel AND state = 'running' AND server = :server AND left_at IS NULL
            UNION ALL
            SELECT certname FROM job_room, LATERAL (
              SELECT certname FROM job_run run JOIN job_agent USING (certname)
              WHERE job_id = job_room.id AND state = 'waiting' AND server = :server
                AND left_at IS NULL
                AND EXISTS (SELECT FROM node WHERE node.id = run.node_id AND deactivated IS NULL)
              ORDER BY certname LIMIT greatest(0, least(room, :most)) + :spare) AS next
            WHERE room > 0
            """)
        .bind("server", server)
        .bind("most", most)
        .bind("spare", spare)
        .mapTo(String.class)
        .list();
  }
}
