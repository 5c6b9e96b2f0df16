package flyloft.query;

import flyloft.http.Problem;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request's connection and snapshot. At its time limit a watchdog cancels the statement that is
 * running, or takes the connection back from a client that has stopped reading.
 */
final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final int MAX_PARAMETERS = 65_535;
  private static final long CANCEL_AGAIN_MILLIS = 500;
  private static final long SILENCE_PAST_LIMIT_MILLIS = 10_000;

  /** Work on the session's connection. */
  interface Work<T> {
    T run() throws SQLException;
  }

  private final Handle handle;
  private final Connection connection;
  private final Duration limit;
  private final Runnable onRelease;

  /** Held by whoever uses the connection. */
  private final ReentrantLock using = new ReentrantLock();

  private volatile boolean expired;
  private volatile @Nullable Future<?> alarm;

  /** Guarded by this, so that a cancel never reaches the connection's next user. */
  private boolean released;

  Session(Handle handle, Duration limit, Runnable onRelease) {
    this.handle = handle;
    this.limit = limit;
    this.onRelease = onRelease;
    connection = handle.getConnection();
  }

  void begin(ScheduledExecutorService watchdog) {
    long millis = limit.toMillis();
    work(
        () -> {
          connection.setAutoCommit(false);
          connection.setNetworkTimeout(
              Runnable::run, (int) Math.min(millis + SILENCE_PAST_LIMIT_MILLIS, Integer.MAX_VALUE));
          // Repeated, as a cancel that falls between two statements is lost.
          alarm =
              watchdog.scheduleWithFixedDelay(
                  this::expire, millis, CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS);
          return true;
        });
  }

  /** Any failure ends the session. */
  <T> T work(Work<T> work) {
    using.lock();
    boolean done = false;
    try {
      if (expired) {
        throw timedOut();
      }
      T result = work.run();
      done = true;
      return result;
    } catch (SQLException e) {
      throw explain(e);
    } finally {
      if (!done) {
        close();
      }
      using.unlock();
    }
  }

  <T> T withHandle(Function<Handle, T> reader) {
    return work(
        () -> {
          try {
            return reader.apply(handle);
          } catch (JdbiException e) {
            if (e.getCause() instanceof SQLException cause) {
              throw cause;
            }
            throw e;
          }
        });
  }

  /** A cursor, for use inside {@link #work}. It ends with the session. */
  ResultSet query(Sql sql, int fetchSize) throws SQLException {
    if (sql.values().size() > MAX_PARAMETERS) {
      throw Problem.invalid("The query has more than " + MAX_PARAMETERS + " names and values.");
    }
    PreparedStatement statement = connection.prepareStatement(sql.text());
    statement.setFetchSize(fetchSize);
    for (int place = 0; place < sql.values().size(); place++) {
      statement.setObject(place + 1, sql.values().get(place), Types.OTHER);
    }
    return statement.executeQuery();
  }

  long number(Sql sql) {
    return work(
        () -> {
          try (ResultSet rows = query(sql, 0)) {
            return rows.next() ? rows.getLong(1) : 0;
          }
        });
  }

  private void expire() {
    expired = true;
    if (using.tryLock()) {
      try {
        close();
      } finally {
        using.unlock();
      }
    } else {
      cancel();
    }
  }

  private synchronized void cancel() {
    try {
      if (!released) {
        connection.unwrap(PGConnection.class).cancelQuery();
      }
    } catch (SQLException e) {
      LOG.warn("A query past its time limit could not be cancelled: {}", e.getMessage());
    }
  }

  private synchronized boolean markReleased() {
    boolean first = !released;
    released = true;
    return first;
  }

  @Override
  public void close() {
    using.lock();
    try {
      Optional.ofNullable(alarm).ifPresent(pending -> pending.cancel(false));
      if (markReleased()) {
        release();
      }
    } finally {
      using.unlock();
    }
  }

  private void release() {
    try (handle;
        connection) {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException | RuntimeException e) {
      LOG.debug("A query's connection was lost", e);
    } finally {
      onRelease.run();
    }
  }

  private Problem timedOut() {
    String seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
    return new Problem(500, "The query ran past its time limit of " + seconds + " seconds");
  }

  /** to_char reports a syntax error, but with no position in the SQL. */
  private static boolean isBadFormat(SQLException failure) {
    ServerErrorMessage said = failure instanceof PSQLException e ? e.getServerErrorMessage() : null;
    return "42601".equals(failure.getSQLState()) && said != null && said.getPosition() == 0;
  }

  // Only a regex's error is passed on: another could quote a row that the caller may not see.
  private RuntimeException explain(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    if (expired) {
      return timedOut();
    } else if (state.equals("2201B")) {
      String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
      return Problem.invalid("The query has an " + reason.replaceFirst("^\\w+: ", "") + ".");
    } else if (state.startsWith("22") || isBadFormat(failure)) {
      LOG.debug("Postgres refused a value in a query", failure);
      return Problem.invalid("A value or format in the query is out of range or malformed.");
    } else if (state.startsWith("54")) {
      return Problem.invalid("The query is too complex for Postgres. Split it up.");
    } else if (state.matches("(08|40|53|57|58).*")) {
      LOG.warn("Postgres did not finish a query: {}", failure.getMessage());
      return Problem.unavailable("The database is not available", Duration.ofSeconds(10));
    }
    return new IllegalStateException("A query failed", failure);
  }
}
