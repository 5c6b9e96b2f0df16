package flyloft.access;

import flyloft.db.Columns;
import flyloft.http.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The statements on users. */
final class UserStore {
  private static final String SELECT =
      """
      SELECT * FROM account, LATERAL (SELECT ARRAY(
        SELECT name FROM membership JOIN team ON id = team_id WHERE account_id = account.id
        ORDER BY name) AS teams) AS joined
      """;

  private UserStore() {}

  /** Changes to users and teams are rare, so they take turns, and need no finer locks. */
  static void takeTurn(Handle tx) {
    tx.execute("SELECT pg_advisory_xact_lock(CAST(CAST('account' AS regclass) AS bigint))");
  }

  static Optional<User> find(Handle db, String name) {
    return db.createQuery(SELECT + "WHERE name = :name")
        .bind("name", Names.folded(name))
        .map(UserStore::user)
        .findOne();
  }

  static User get(Handle db, String name) {
    return find(db, name)
        .orElseThrow(() -> Problem.notFound("There is no user '%.255s'".formatted(name)));
  }

  static Optional<User> withCertname(Handle db, String certname) {
    return db.createQuery(SELECT + "WHERE certname = :certname")
        .bind("certname", certname)
        .map(UserStore::user)
        .findOne();
  }

  static List<User> list(Handle db, String search, @Nullable String team, String after, int limit) {
    return db.createQuery(
            SELECT
                + """
                WHERE name > :after AND strpos(name, :search) > 0
                  AND (CAST(:team AS text) IS NULL OR :team = ANY (teams))
                ORDER BY name LIMIT :limit
                """)
        .bind("after", after)
        .bind("search", Names.folded(search))
        .bind("team", team == null ? null : Names.folded(team))
        .bind("limit", limit)
        .map(UserStore::user)
        .list();
  }

  static boolean add(Handle tx, String name) {
    return tx.execute("INSERT INTO account (name) VALUES (?) ON CONFLICT DO NOTHING", name) == 1;
  }

  /** Null keeps a value, and empty text removes it. */
  static void update(Handle tx, String name, Users.Change change) {
    tx.createUpdate(
            """
            UPDATE account SET display_name = nullif(coalesce(:displayName, display_name), ''),
              email = nullif(coalesce(:email, email), ''),
              certname = nullif(coalesce(:certname, certname), ''),
              disabled = coalesce(:disabled, disabled), version = nextval('revision')
            WHERE name = :name
            """)
        .bindMethods(change)
        .bind("name", name)
        .execute();
  }

  static void setPassword(Handle tx, String name, String hash) {
    tx.execute(
        "UPDATE account SET password_hash = ?, version = nextval('revision') WHERE name = ?",
        hash,
        name);
  }

  static void delete(Handle tx, String name) {
    tx.execute("DELETE FROM account WHERE name = ?", name);
  }

  private static User user(ResultSet row, StatementContext unused) throws SQLException {
    return new User(
        row.getString("name"),
        row.getString("source"),
        row.getString("display_name"),
        row.getString("email"),
        row.getString("certname"),
        row.getString("password_hash") != null,
        row.getBoolean("disabled"),
        row.getBoolean("missing"),
        Columns.texts(row, "teams"),
        Columns.texts(row, "groups"),
        Columns.time(row, "created_at"),
        Columns.optionalTime(row, "signed_in_at"),
        row.getLong("version"));
  }
}
