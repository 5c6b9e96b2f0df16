package flyloft.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.AccessSettings;
import flyloft.access.Caller;
import flyloft.access.Teams;
import flyloft.access.Tokens;
import flyloft.access.Users;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Precondition;
import java.util.List;

/** Makes users for tests that need a token itself. */
public final class TestUsers {
  private TestUsers() {}

  /**
   * Returns the token of a new user, in a new team of the same name. A grant is a permission, and
   * maybe " if RULE". The certificate NAME.example.test acts as the user too.
   */
  public static String add(Settings settings, Database database, String name, String... grants) {
    Actor actor = Actor.SYSTEM;
    Teams teams = new Teams(database);
    teams.add(actor, name, new Teams.Change(null, null));
    for (String grant : grants) {
      String[] parts = grant.split(" if ", 2);
      JsonNode rule =
          parts.length == 1
              ? null
              : parts[1].startsWith("[")
                  ? Json.read(parts[1].getBytes(UTF_8))
                  : Json.MAPPER.valueToTree(parts[1]);
      teams.grant(actor, name, parts[0], rule, null, Precondition.NONE);
    }
    new Users(database)
        .add(
            actor,
            name,
            new Users.Change(null, null, name + ".example.test", null),
            null,
            List.of(name));
    return new Tokens(AccessSettings.from(settings), database)
        .issue(Caller.unlimited(actor), name, "", null, null)
        .secret();
  }
}
