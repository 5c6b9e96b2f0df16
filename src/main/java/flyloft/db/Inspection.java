package flyloft.db;

import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.api.MigrationInfo;
import org.postgresql.ds.PGSimpleDataSource;

/** A way to the database that, unlike {@link Database}, starts, makes and migrates nothing. */
public final class Inspection {
  /** What there is to connect to. */
  public enum Kind {
    EXTERNAL,
    MANAGED_NOT_MADE,
    MANAGED_STOPPED,
    MANAGED_STARTED
  }

  private final DatabaseSettings settings;

  private Inspection(DatabaseSettings settings) {
    this.settings = settings;
  }

  /** Only reads the {@code database} block. */
  public static Inspection of(Settings settings) {
    return new Inspection(DatabaseSettings.from(settings));
  }

  public Kind kind() {
    if (settings.address().isPresent()) {
      return Kind.EXTERNAL;
    }
    if (Files.notExists(ManagedPostgres.passwordFile(settings))) {
      return Kind.MANAGED_NOT_MADE;
    }
    return Files.notExists(ManagedPostgres.cluster(settings).resolve("postmaster.pid"))
        ? Kind.MANAGED_STOPPED
        : Kind.MANAGED_STARTED;
  }

  /** Refuses as a first start would, if there is no {@code initdb}. */
  public void findPrograms() throws IOException {
    PostgresPrograms.find(settings.managedBinDir(), ManagedPostgres.cluster(settings));
  }

  public String schema() {
    return settings.schema();
  }

  /** Where the database is, without its password. */
  public String describe() throws IOException {
    return settings.describe(address());
  }

  /** As a server would connect, but to a standby if there is no primary. */
  public Connection connect() throws IOException, SQLException {
    return source().getConnection();
  }

  /** Those of this jar and those of the database, each with its state. */
  public List<MigrationInfo> migrations() throws IOException {
    return List.of(Database.migrations(source(), settings.schema()).info().all());
  }

  private PGSimpleDataSource source() throws IOException {
    PGSimpleDataSource source = Database.dataSource(settings, address());
    int patience = (int) Math.max(1, settings.connectTimeout().toSeconds());
    source.setApplicationName("flyloft-doctor");
    source.setTargetServerType("preferPrimary");
    source.setConnectTimeout(patience);
    source.setSocketTimeout(patience);
    // A prepared statement would stay behind in a pooler's session.
    source.setPrepareThreshold(0);
    return source;
  }

  private Address address() throws IOException {
    return settings.address().isPresent()
        ? settings.address().get()
        : ManagedPostgres.address(settings);
  }
}
