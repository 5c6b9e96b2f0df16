package flyloft.db;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The {@code database} block. Without an address, Flyloft runs a Postgres of its own. */
record DatabaseSettings(
    Optional<Address> address,
    String schema,
    int poolSize,
    Duration connectTimeout,
    Duration queryTimeout,
    Path dataDir,
    int managedPort,
    Optional<Path> managedBinDir) {

  static DatabaseSettings from(Settings settings) {
    String schema = settings.text("database.schema");
    if (!schema.matches("[a-z_][a-z0-9_]{0,62}")) {
      throw new SettingException("database.schema", "give lower-case letters, digits and _ only");
    }
    Optional<String> user = settings.optionalText("database.user");
    Optional<String> password = settings.optionalText("database.password");
    return new DatabaseSettings(
        settings.optionalText("database.url").map(url -> Address.parse(url, user, password)),
        schema,
        settings.number("database.pool-size", 2, 1000),
        settings.duration("database.connect-timeout"),
        settings.duration("database.query-timeout"),
        settings.path("data-dir"),
        settings.number("database.managed.port", 1, 65535),
        settings.optionalPath("database.managed.bin-dir"));
  }

  String describe(Address reached) {
    return reached + (address.isPresent() ? "" : " (managed)");
  }

  SettingException cannotConnect(Address tried, RuntimeException failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return new SettingException(
        address.isPresent() ? "database.url" : "database.managed",
        "cannot connect to " + tried + ": " + cause.getMessage());
  }

  /** Tells this schema's connections from those of another Flyloft in the same database. */
  String applicationName() {
    return schema.equals("flyloft") ? "flyloft" : "flyloft " + schema;
  }
}
