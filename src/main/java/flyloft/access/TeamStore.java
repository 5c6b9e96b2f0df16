package flyloft.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.db.Columns;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The statements on teams, their members and their grants. */
final class TeamStore {
  private static final String SELECT =
      """
      SELECT *, ARRAY(SELECT name FROM team_member JOIN account ON id = account_id
          WHERE team_id = team.id ORDER BY name) AS members,
        (SELECT coalesce(jsonb_agg(team_grant ORDER BY id), '[]') FROM team_grant
          WHERE team_id = team.id) AS grants
      FROM team
      """;

  private TeamStore() {}

  static Team get(Handle db, String name) {
    return db.createQuery(SELECT + "WHERE name = :name")
        .bind("name", Names.folded(name))
        .map(TeamStore::team)
        .findOne()
        .orElseThrow(() -> Problem.notFound("There is no team '%.255s'".formatted(name)));
  }

  static List<Team> list(Handle db, String search, String after, int limit) {
    return db.createQuery(
            SELECT + "WHERE name > :after AND strpos(name, :search) > 0 ORDER BY name LIMIT :limit")
        .bind("after", after)
        .bind("search", Names.folded(search))
        .bind("limit", limit)
        .map(TeamStore::team)
        .list();
  }

  static List<Role> roles(Handle db) {
    return db.createQuery(SELECT + "ORDER BY id")
        .map(
            (row, context) ->
                new Role(
                    row.getLong("id"),
                    Objects.requireNonNullElse(
                        row.getString("display_name"), row.getString("name")),
                    team(row, context)))
        .list();
  }

  static void setDisplayName(Handle tx, String name, String displayName) {
    tx.execute("UPDATE team SET display_name = ? WHERE name = ?", displayName, name);
  }

  static List<Grant> grantsOf(Handle db, String user) {
    return db.createQuery(
            """
            SELECT to_jsonb(team_grant) FROM team_grant JOIN membership USING (team_id)
            WHERE account_id = (SELECT id FROM account WHERE name = :user) ORDER BY id
            """)
        .bind("user", user)
        .map((row, unused) -> grant(Json.read(row.getString(1).getBytes(UTF_8))))
        .list();
  }

  static boolean add(Handle tx, String name) {
    return tx.execute("INSERT INTO team (name) VALUES (?) ON CONFLICT DO NOTHING", name) == 1;
  }

  /** Null keeps a value. The version rises in any case. */
  static void update(
      Handle tx, String name, @Nullable String description, @Nullable List<String> groups) {
    tx.createUpdate(
            """
            UPDATE team SET description = coalesce(:description, description),
              groups = CASE WHEN :regroup THEN :groups ELSE groups END, version = nextval('revision')
            WHERE name = :name
            """)
        .bind("name", name)
        .bind("description", description)
        .bind("regroup", groups != null)
        .bindArray("groups", String.class, Objects.requireNonNullElse(groups, List.<String>of()))
        .execute();
  }

  static void delete(Handle tx, String name) {
    tx.execute("DELETE FROM team WHERE name = ?", name);
  }

  static boolean addMember(Handle tx, String team, String user) {
    return tx.execute(
            """
            INSERT INTO team_member SELECT team.id, account.id FROM team, account
            WHERE team.name = ? AND account.name = ? ON CONFLICT DO NOTHING
            """,
            team,
            user)
        == 1;
  }

  static boolean removeMember(Handle tx, String team, String user) {
    return tx.execute(
            """
            DELETE FROM team_member USING team, account
            WHERE team.id = team_id AND account.id = account_id AND team.name = ? AND account.name = ?
            """,
            team,
            user)
        == 1;
  }

  static void addGrant(Handle tx, String team, Grant grant) {
    tx.execute(
        """
        INSERT INTO team_grant (team_id, permission, rule, object)
        SELECT id, ?, CAST(? AS jsonb), ? FROM team WHERE name = ?
        """,
        grant.permission(),
        Objects.toString(grant.rule(), null),
        grant.object(),
        team);
  }

  static void removeGrant(Handle tx, long id) {
    tx.execute("DELETE FROM team_grant WHERE id = ?", id);
  }

  /** The teams that have a grant narrowed to this object. */
  static List<String> holding(Handle db, String object) {
    return db.createQuery(
            "SELECT DISTINCT name FROM team JOIN team_grant ON team.id = team_id WHERE object = :object")
        .bind("object", object)
        .mapTo(String.class)
        .list();
  }

  private static Team team(ResultSet row, StatementContext unused) throws SQLException {
    return new Team(
        row.getString("name"),
        row.getString("description"),
        Columns.texts(row, "members"),
        Columns.texts(row, "groups"),
        Json.read(row.getString("grants").getBytes(UTF_8))
            .valueStream()
            .map(TeamStore::grant)
            .toList(),
        row.getLong("version"));
  }

  private static Grant grant(JsonNode row) {
    return Grant.of(
        row.path("id").asLong(),
        row.path("permission").asText(),
        row.hasNonNull("rule") ? row.get("rule") : null,
        row.path("object").textValue());
  }

  /** The root, whose id is fixed, has a row only once it is edited. */
  static boolean hasNodeGroup(Handle db, String id) {
    return db.select(
            """
            SELECT ? IN (SELECT CAST(id AS text) FROM node_group
              UNION SELECT '00000000-0000-4000-8000-000000000000')
            """,
            id)
        .mapTo(boolean.class)
        .one();
  }
}
