package flyloft.access;

import flyloft.access.AllowLists.Entry;
import flyloft.access.AllowLists.State;
import flyloft.db.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The statements on allow-lists. */
final class AllowListStore {
  private static final String SELECT =
      """
      SELECT list, entry.certname, name, permissions
      FROM allow_list_entry AS entry LEFT JOIN account ON id = account_id
      """;

  private AllowListStore() {}

  static List<Entry> entries(Handle db) {
    return db.select(SELECT + "ORDER BY list, entry.certname").map(AllowListStore::entry).list();
  }

  static Optional<Entry> usable(Handle db, AllowList list, String certname) {
    return db.select(
            SELECT + "WHERE list = ? AND entry.certname = ? AND (disabled OR missing) IS NOT TRUE",
            list.toString(),
            certname)
        .map(AllowListStore::entry)
        .findOne();
  }

  static State state(Handle db, AllowList list) {
    return db.select(
            """
            SELECT serial_number, date_trunc('milliseconds', last_edited) AS last_edited, ARRAY(
              SELECT certname FROM allow_list_entry WHERE list = name ORDER BY certname) AS certnames
            FROM allow_list WHERE name = ?
            """,
            list.toString())
        .map(
            (row, unused) ->
                new State(
                    Columns.texts(row, "certnames"),
                    row.getLong("serial_number"),
                    Columns.time(row, "last_edited")))
        .one();
  }

  static void add(
      Handle tx, AllowList list, String certname, @Nullable String user, List<String> permissions) {
    // Without its user, the entry would count as the command line's.
    String owner = user == null ? null : UserStore.get(tx, user).name();
    tx.createUpdate(
            """
            INSERT INTO allow_list_entry (certname, list, account_id, permissions)
            VALUES (:certname, :list, (SELECT id FROM account WHERE name = :user), :permissions)
            """)
        .bind("certname", certname)
        .bind("list", list.toString())
        .bind("user", owner)
        .bindArray("permissions", String.class, permissions)
        .execute();
  }

  /** Gives the user's entries these permissions where they have fewer, and names those. */
  static List<String> widen(
      Handle tx, AllowList list, @Nullable String user, List<String> permissions) {
    return tx.createQuery(
            """
            UPDATE allow_list_entry SET permissions = :permissions
            WHERE list = :list AND account_id = (SELECT id FROM account WHERE name = :user)
              AND permissions <@ CAST(:permissions AS text[])
              AND NOT permissions @> CAST(:permissions AS text[])
            RETURNING certname
            """)
        .bind("list", list.toString())
        .bind("user", user)
        .bindArray("permissions", String.class, permissions)
        .mapTo(String.class)
        .list();
  }

  static void remove(Handle tx, AllowList list, String certname) {
    tx.execute(
        "DELETE FROM allow_list_entry WHERE list = ? AND certname = ?", list.toString(), certname);
  }

  static void markEdited(Handle tx, AllowList list) {
    tx.execute(
        "UPDATE allow_list SET serial_number = serial_number + 1, last_edited = now() WHERE name = ?",
        list.toString());
  }

  private static Entry entry(ResultSet row, StatementContext unused) throws SQLException {
    return new Entry(
        row.getString("list"),
        row.getString("certname"),
        row.getString("name"),
        Columns.texts(row, "permissions"));
  }
}
