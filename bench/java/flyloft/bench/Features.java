package flyloft.bench;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import flyloft.secrets.Registry;
import java.io.IOException;

/** Gives Flyloft's features something to do on each run, without changing what a catalog holds. */
final class Features {
  private static final int SECRETS = 1000;

  private Features() {}

  static void use(Sandbox sandbox) throws IOException {
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    try (Database database = Database.visit(settings)) {
      new Registry(database, Keyring.open(settings, database))
          .importAll(Actor.SYSTEM, "benchmark", SecretsCost.values(SECRETS));
    }
  }
}
