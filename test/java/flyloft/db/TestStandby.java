package flyloft.db;

import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;

/** A managed Postgres that has run before, started again as a standby without a primary. */
public final class TestStandby implements AutoCloseable {
  private final ManagedPostgres postgres;

  public TestStandby(Settings managed) throws IOException {
    Files.createFile(managed.path("data-dir").resolve("postgres/standby.signal"));
    postgres = ManagedPostgres.own(DatabaseSettings.from(managed));
  }

  @Override
  public void close() {
    postgres.close();
  }
}
