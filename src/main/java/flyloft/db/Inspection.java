package flyloft.db;

import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.flywaydb.core.Flyway;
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

  private static final String MANAGED_NAME = "flyloft";

  private final DatabaseSettings settings;
  private final Path cluster;
  private final Path passwordFile;

  private Inspection(DatabaseSettings settings) {
    this.settings = settings;
    cluster = settings.dataDir().resolve("postgres");
    passwordFile = settings.dataDir().resolve("postgres-password");
  }

  /** Only reads the {@code database} block. */
  public static Inspection of(Settings settings) {
    return new Inspection(DatabaseSettings.from(settings));
  }

  public Kind kind() {
    if (settings.address().isPresent()) {
      return Kind.EXTERNAL;
    }
    if (Files.notExists(passwordFile)) {
      return Kind.MANAGED_NOT_MADE;
    }
    return Files.notExists(cluster.resolve("postmaster.pid"))
        ? Kind.MANAGED_STOPPED
        : Kind.MANAGED_STARTED;
  }

  /** Refuses as a first start would, if there is no {@code initdb}. */
  public void findPrograms() throws IOException {
    try {
      // Given a cluster that exists, root would hand it to another user.
      if (Files.notExists(cluster)) {
        var unused = new PostgresPrograms(settings.managedBinDir(), cluster);
      }
    } catch (NoSuchFileException afterTheyWereFound) {
      return;
    }
  }

  public String schema() {
    return settings.schema();
  }

  /** Where the database is, without its password. */
  public String describe() throws IOException {
    return address() + (settings.address().isPresent() ? "" : " (managed)");
  }

  /** As a server would connect, but to a standby if there is no primary. */
  public Connection connect() throws IOException, SQLException {
    return source().getConnection();
  }

  /** Those of this jar and those of the database, each with its state. */
  public List<MigrationInfo> migrations() throws IOException {
    return List.of(
        Flyway.configure(Database.class.getClassLoader())
            .dataSource(source())
            .schemas(settings.schema())
            .locations("classpath:flyloft/migrations")
            .placeholderReplacement(false)
            .load()
            .info()
            .all());
  }

  private PGSimpleDataSource source() throws IOException {
    Address address = address();
    int patience = (int) Math.max(1, settings.connectTimeout().toSeconds());
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(address.jdbcUrl());
    source.setApplicationName("flyloft-doctor");
    source.setTargetServerType("preferPrimary");
    source.setLogServerErrorDetail(false);
    source.setConnectTimeout(patience);
    source.setSocketTimeout(patience);
    // A prepared statement would stay behind in a pooler's session.
    source.setPrepareThreshold(0);
    source.setCurrentSchema(settings.schema());
    address.user().ifPresent(source::setUser);
    address.password().ifPresent(source::setPassword);
    return source;
  }

  private Address address() throws IOException {
    if (settings.address().isPresent()) {
      return settings.address().get();
    }
    return new Address(
        "jdbc:postgresql://127.0.0.1:" + settings.managedPort() + "/" + MANAGED_NAME,
        Optional.of(MANAGED_NAME),
        Optional.of(Files.readString(passwordFile).strip()));
  }
}
