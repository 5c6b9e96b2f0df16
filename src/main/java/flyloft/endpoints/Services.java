package flyloft.endpoints;

import flyloft.access.AccessSettings;
import flyloft.access.Teams;
import flyloft.access.Tokens;
import flyloft.access.Users;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.inventory.Inventory;
import flyloft.query.Queries;
import flyloft.secrets.Keyring;

/** What the endpoints work with, in a server or in the CLI. */
public record Services(
    Settings settings, Database database, Keyring keyring, Inventory inventory, Queries queries) {

  Users users() {
    return new Users(database);
  }

  Teams teams() {
    return new Teams(database);
  }

  Tokens tokens() {
    return new Tokens(AccessSettings.from(settings), database);
  }
}
