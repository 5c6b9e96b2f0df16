package flyloft.signin;

import flyloft.db.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The statements by which a sign-in reads and changes a user. */
final class AccountStore {
  /** {@code subject} is empty for a local user. */
  record Account(
      String name,
      String source,
      String subject,
      @Nullable String passwordHash,
      List<String> groups,
      boolean disabled,
      boolean missing,
      long version) {}

  private AccountStore() {}

  static Optional<Account> named(Handle db, String name) {
    return db.select("SELECT * FROM account WHERE name = ?", name)
        .map(AccountStore::account)
        .findOne();
  }

  static Optional<Account> of(Handle db, Identity identity) {
    return db.select(
            "SELECT * FROM account WHERE source = ? AND subject = ?",
            identity.source(),
            identity.subject())
        .map(AccountStore::account)
        .findOne();
  }

  static List<Account> from(Handle db, String source) {
    return db.select("SELECT * FROM account WHERE source = ? ORDER BY name", source)
        .map(AccountStore::account)
        .list();
  }

  /** Empty if the name is taken. */
  static Optional<Account> add(Handle tx, String name, Identity identity) {
    return tx.select(
            """
            INSERT INTO account (name, source, subject) VALUES (?, ?, ?)
            ON CONFLICT DO NOTHING RETURNING *
            """,
            name,
            identity.source(),
            identity.subject())
        .map(AccountStore::account)
        .findOne();
  }

  /** Stores what the source says now. The version rises only if that is news. */
  static void confirm(Handle tx, String name, Identity identity, Duration groupLifetime) {
    tx.createUpdate(
            """
            UPDATE account SET groups = :groups, missing = false,
              groups_until = now() + :millis * interval '1 millisecond',
              display_name = coalesce(:displayName, display_name), email = coalesce(:email, email),
              version = CASE WHEN (groups, missing, display_name, email) IS NOT DISTINCT FROM
                  (CAST(:groups AS text[]), false, coalesce(:displayName, display_name),
                    coalesce(:email, email))
                THEN version ELSE nextval('revision') END
            WHERE name = :name
            """)
        .bindArray("groups", String.class, identity.prefixedGroups())
        .bind("millis", groupLifetime.toMillis())
        .bind("displayName", identity.displayName())
        .bind("email", identity.email())
        .bind("name", name)
        .execute();
  }

  static void markMissing(Handle tx, String name) {
    tx.execute(
        "UPDATE account SET missing = true, groups = '{}', version = nextval('revision') WHERE name = ?",
        name);
  }

  static void markSignedIn(Handle tx, String name) {
    tx.execute(
        "UPDATE account SET signed_in_at = now(), version = nextval('revision') WHERE name = ?",
        name);
  }

  private static Account account(ResultSet row, StatementContext unused) throws SQLException {
    return new Account(
        row.getString("name"),
        row.getString("source"),
        Objects.requireNonNullElse(row.getString("subject"), ""),
        row.getString("password_hash"),
        Columns.texts(row, "groups"),
        row.getBoolean("disabled"),
        row.getBoolean("missing"),
        row.getLong("version"));
  }
}
