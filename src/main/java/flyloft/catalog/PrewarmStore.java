package flyloft.catalog;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;

/** The statements that find the nodes worth warming, and share them out among the servers. */
record PrewarmStore(Duration maxSilence) {
  /** After this, the work of a server that has died falls to another. */
  private static final Duration CLAIM = Duration.ofMinutes(5);

  /** So that a collector is not compiled all day, while its exporters come and go. */
  private static final int MOST_BETWEEN_RUNS = 3;

  /** Requests that will probably be made again, and could then hit. */
  private static final String CANDIDATES =
      """
      WITH candidate AS NOT MATERIALIZED (
        SELECT last_request.id, certname, client, environment, facts_received_at AS last_run
        FROM last_request JOIN node ON node.id = node_id AND facts_environment = environment
        WHERE cacheable AND deactivated IS NULL AND expired IS NULL
          AND facts_received_at > now() - :silence * interval '1 millisecond'
          AND (NOT restless OR catalog_received_at > compiled_at)
          AND (warmed < :most OR warmed_for IS DISTINCT FROM facts_received_at))
      """;

  private static final String QUEUE =
      """
      INSERT INTO prewarm_job (request_id, generation, queued_at, last_run)
      SELECT id, :generation, now(), last_run FROM candidate WHERE environment = :environment AND %s
      ORDER BY id
      ON CONFLICT (request_id, generation)
      DO UPDATE SET round = prewarm_job.round + 1, queued_at = excluded.queued_at
      """;

  /** An input of a candidate, still encrypted. A large one is left empty: many nodes share it. */
  @SuppressWarnings("ArrayRecordComponent")
  record Watched(long request, String certname, String type, String digest, byte[] input) {}

  record Job(long request, String generation, int round) {}

  /** Whose catalog a job is for, and who asks for it. */
  record Candidate(String certname, String client, String environment) {}

  private <S extends SqlStatement<S>> S limited(S statement) {
    return statement.bind("silence", maxSilence.toMillis()).bind("most", MOST_BETWEEN_RUNS);
  }

  /** A page of the inputs under these topics, but for the requests that already wait. */
  List<Watched> watched(
      Handle db, Target target, Collection<String> topics, long request, String type, int limit) {
    return limited(
            db.createQuery(
                CANDIDATES
                    + """
                    SELECT request_id, certname, type, encode(digest, 'hex'),
                      CASE WHEN octet_length(sealed) < 2000 THEN sealed ELSE '' END
                    FROM watched_input JOIN candidate ON id = request_id
                    WHERE environment = :environment AND topics && CAST(:topics AS text[])
                      AND (request_id, type) > (:request, :type) AND id >= :request
                      AND NOT EXISTS (
                        SELECT FROM prewarm_job WHERE prewarm_job.request_id = candidate.id
                          AND generation = :generation AND claimed_until IS NULL)
                    ORDER BY request_id, type LIMIT :limit
                    """))
        .bindMethods(target)
        .bindArray("topics", String.class, topics)
        .bind("request", request)
        .bind("type", type)
        .bind("limit", limit)
        .map(
            (row, unused) ->
                new Watched(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getBytes(5)))
        .list();
  }

  void queue(Handle db, Target target, Collection<Long> requests) {
    limited(db.createUpdate(CANDIDATES + QUEUE.formatted("id = ANY (:requests)")))
        .bindMethods(target)
        .bindArray("requests", Long.class, requests)
        .execute();
  }

  void queueDropped(Handle db, Target target) {
    queueWhere(
        db,
        target,
        """
        NOT EXISTS (SELECT FROM cached_catalog AS cached
          WHERE cached.certname = candidate.certname AND cached.environment = :environment)
        """);
  }

  /** What waited for other code, for whatever reason, is wanted for this code too. */
  void queueCarriedOver(Handle db, Target target) {
    db.createUpdate(
            "DELETE FROM prewarm_job WHERE queued_at < now() - :silence * interval '1 millisecond'")
        .bind("silence", maxSilence.toMillis())
        .execute();
    queueWhere(
        db, target, "id IN (SELECT request_id FROM prewarm_job WHERE generation <> :generation)");
  }

  private void queueWhere(Handle db, Target target, String condition) {
    limited(db.createUpdate(CANDIDATES + QUEUE.formatted(condition))).bindMethods(target).execute();
  }

  Optional<Job> claim(Handle db, String generation) {
    return db.createQuery(
            """
            UPDATE prewarm_job SET claimed_until = now() + :claim * interval '1 millisecond'
            WHERE generation = :generation AND request_id = (
              SELECT request_id FROM prewarm_job
              WHERE generation = :generation AND (claimed_until IS NULL OR claimed_until < now())
              ORDER BY last_run LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING request_id, round
            """)
        .bind("generation", generation)
        .bind("claim", CLAIM.toMillis())
        .map((row, unused) -> new Job(row.getLong(1), generation, row.getInt(2)))
        .findOne();
  }

  /** Claimed ones count, as a claim may lapse. */
  boolean hasJobs(Handle db, String generation) {
    return db.select("SELECT EXISTS (SELECT FROM prewarm_job WHERE generation = ?)", generation)
        .mapTo(boolean.class)
        .one();
  }

  /** Empty if it is no longer worth warming. */
  Optional<Candidate> candidate(Handle db, Job job) {
    return limited(
            db.createQuery(
                CANDIDATES + "SELECT certname, client, environment FROM candidate WHERE id = :id"))
        .bind("id", job.request)
        .map((row, unused) -> new Candidate(row.getString(1), row.getString(2), row.getString(3)))
        .findOne();
  }

  /** Counts a compile. After an uncacheable one, only an agent's compile brings the node back. */
  void compiled(Handle db, Job job, boolean stillCacheable) {
    db.createUpdate(
            """
            UPDATE last_request SET cacheable = cacheable AND :still, warmed_for = facts_received_at,
              warmed = CASE WHEN warmed_for = facts_received_at THEN warmed + 1 ELSE 1 END
            FROM node WHERE node.id = node_id AND last_request.id = :id
            """)
        .bind("id", job.request)
        .bind("still", stillCacheable)
        .execute();
  }

  /** A job that was queued again meanwhile stays. */
  void finish(Handle db, Job job) {
    String sql = "DELETE FROM prewarm_job WHERE request_id = ? AND generation = ? AND round = ?";
    if (db.execute(sql, job.request, job.generation, job.round) == 0) {
      release(db, job);
    }
  }

  void release(Handle db, Job job) {
    db.execute(
        "UPDATE prewarm_job SET claimed_until = NULL WHERE request_id = ? AND generation = ?",
        job.request,
        job.generation);
  }
}
