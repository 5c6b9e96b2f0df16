package flyloft.db;

import flyloft.config.Settings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The Postgres that the settings name, for work on whole schemas. Unlike {@link Database} it
 * migrates nothing unasked, and its statements have no time limit.
 */
public final class Postgres implements AutoCloseable {
  private final DatabaseSettings settings;
  private final Address address;
  private final @Nullable ManagedPostgres managed;

  private Postgres(DatabaseSettings settings, Address address, @Nullable ManagedPostgres managed) {
    this.settings = settings;
    this.address = address;
    this.managed = managed;
  }

  /** Makes a managed Postgres if there is none, and leaves it running only if it was. */
  public static Postgres visit(Settings all) {
    DatabaseSettings settings = DatabaseSettings.from(all);
    if (settings.address().isPresent()) {
      return new Postgres(settings, settings.address().get(), null);
    }
    ManagedPostgres managed = ManagedPostgres.visit(settings);
    return new Postgres(settings, managed.address(), managed);
  }

  /** The schema that the settings name. */
  public String schema() {
    return settings.schema();
  }

  /** How the connections of that schema's servers and commands are named. */
  public String applicationName() {
    return settings.applicationName();
  }

  /** A connection on which names without a schema mean this one's. */
  public Handle connect(String schema) {
    try {
      return Database.jdbi(source(schema)).open();
    } catch (ConnectionException e) {
      throw settings.cannotConnect(address, e);
    }
  }

  private PGSimpleDataSource source(String schema) {
    PGSimpleDataSource source = Database.dataSource(settings, address);
    source.setApplicationName(ClientPrograms.APPLICATION_NAME);
    source.setCurrentSchema(schema);
    source.setSocketTimeout(0);
    return source;
  }

  public void migrate(String schema) {
    Database.migrations(source(schema), schema).migrate();
  }

  /** The number of this jar's last migration. The schema must not exist. */
  public int newestMigration(String absentSchema) {
    return Arrays.stream(Database.migrations(source(absentSchema), absentSchema).info().all())
        .mapToInt(migration -> migration.getVersion().getMajor().intValueExact())
        .max()
        .orElseThrow();
  }

  /** One of Postgres's client programs, of this major version, that will connect to it. */
  public ProcessBuilder program(int major, String name, List<String> arguments) throws IOException {
    return new ClientPrograms(settings, address).program(major, name, arguments);
  }

  @Override
  public String toString() {
    return address.toString();
  }

  @Override
  public void close() {
    if (managed != null) {
      managed.close();
    }
  }
}
