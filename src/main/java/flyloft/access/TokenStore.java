package flyloft.access;

import flyloft.db.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The statements on tokens. Expiry goes by Postgres's clock, on which all servers agree. */
final class TokenStore {
  private static final String SELECT =
      "SELECT token.*, name FROM token JOIN account ON account.id = account_id ";

  private TokenStore() {}

  static Token add(Handle tx, Tokens.Terms terms, byte[] hash, @Nullable Instant latest) {
    long id =
        tx.createQuery(
                """
                INSERT INTO token (account_id, hash, label, session, permissions, expires_at)
                SELECT id, :hash, :label, :session, CASE WHEN :scoped THEN :permissions END,
                  least(now() + :seconds * interval '1 second', CAST(:latest AS timestamptz))
                FROM account WHERE name = :user RETURNING id
                """)
            .bind("hash", hash)
            .bind("label", terms.label())
            .bind("session", terms.session())
            .bind("scoped", terms.permissions() != null)
            .bindArray(
                "permissions",
                String.class,
                Objects.requireNonNullElse(terms.permissions(), List.<String>of()))
            .bind("seconds", terms.lifetime().toSeconds())
            .bind("latest", latest)
            .bind("user", Names.folded(terms.user()))
            .mapTo(long.class)
            .one();
    return find(tx, id).orElseThrow();
  }

  static Optional<Token> find(Handle db, long id) {
    return db.createQuery(SELECT + "WHERE token.id = :id")
        .bind("id", id)
        .map(TokenStore::token)
        .findOne();
  }

  static Optional<Token> withHash(Handle db, byte[] hash) {
    return db.select(SELECT + "WHERE hash = :hash")
        .bind("hash", hash)
        .map(TokenStore::token)
        .findOne();
  }

  /** Empty unless the token is current and its user enabled. */
  static Optional<Token> use(Handle db, byte[] hash) {
    return db.createQuery(
            "WITH live AS ("
                + SELECT
                + """
                WHERE hash = :hash AND expires_at > now() AND NOT disabled AND NOT missing),
                used AS (
                  UPDATE token SET used_at = now() WHERE id = (SELECT id FROM live)
                    AND coalesce(used_at < now() - interval '1 minute', true))
                SELECT * FROM live
                """)
        .bind("hash", hash)
        .map(TokenStore::token)
        .findOne();
  }

  static List<Token> list(Handle db, @Nullable String user, long after, int limit) {
    return db.createQuery(
            SELECT
                + """
                WHERE token.id > :after AND (CAST(:user AS text) IS NULL OR name = :user)
                ORDER BY token.id LIMIT :limit
                """)
        .bind("after", after)
        .bind("user", user == null ? null : Names.folded(user))
        .bind("limit", limit)
        .map(TokenStore::token)
        .list();
  }

  static boolean delete(Handle tx, long id) {
    return tx.execute("DELETE FROM token WHERE id = ?", id) == 1;
  }

  static void endSessions(Handle tx, String user) {
    tx.execute(
        "DELETE FROM token USING account WHERE account.id = account_id AND name = ? AND session",
        user);
  }

  static void deleteExpired(Handle db, Duration grace) {
    db.execute(
        """
        DELETE FROM token
        WHERE expires_at < now() - CASE WHEN session THEN 0 ELSE ? END * interval '1 second'
        """,
        grace.toSeconds());
  }

  private static Token token(ResultSet row, StatementContext unused) throws SQLException {
    return new Token(
        row.getLong("id"),
        row.getString("name"),
        row.getString("label"),
        row.getBoolean("session"),
        Columns.optionalTexts(row, "permissions"),
        Columns.time(row, "created_at"),
        Columns.time(row, "expires_at"),
        Columns.optionalTime(row, "used_at"));
  }
}
