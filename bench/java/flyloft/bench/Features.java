package flyloft.bench;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.classify.Classifier;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.hiera.Hiera;
import flyloft.hiera.transfer.Importer;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import flyloft.secrets.Registry;
import flyloft.secrets.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Gives Flyloft's features something to do on each run, without changing what a catalog holds. */
final class Features {
  private static final int SECRETS = 1000;
  private static final int GROUPS = 200;
  private static final String HIERARCHY = "hierarchy:\n";

  private Features() {}

  /** Call before the first compile, as nothing flushes the environment. */
  static void use(Sandbox sandbox) throws IOException {
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    try (Database database = Database.visit(settings)) {
      Keyring keyring = Keyring.open(settings, database);
      new Registry(database, keyring)
          .importAll(Actor.SYSTEM, "benchmark", SecretsCost.values(SECRETS));
      new Classifier(settings, database, keyring, new Secrets(database, keyring), Optional.empty())
          .groups(Caller.unlimited(Actor.SYSTEM), Optional.empty())
          .replaceAll(GroupMix.groups(GROUPS));
      try (Hiera hiera = new Hiera(settings, database, keyring)) {
        putAboveYaml(hiera, sandbox.production().resolve("hiera.yaml"));
      }
    }
  }

  // The files stay, so that a miss is spared none of the work of a stock compile.
  private static void putAboveYaml(Hiera hiera, Path config) throws IOException {
    hiera.save(Actor.SYSTEM, "", Importer.read(config).edits(hiera.snapshots().current(), false));
    String text = Files.readString(config);
    if (!text.contains(HIERARCHY)) {
      throw new IllegalStateException(config + " has no hierarchy");
    }
    String entry = "  - {name: Flyloft, lookup_key: flyloft_lookup}\n";
    Files.writeString(config, text.replace(HIERARCHY, HIERARCHY + entry));
  }
}
