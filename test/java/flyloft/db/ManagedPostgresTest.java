package flyloft.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import flyloft.config.Ownership;
import flyloft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManagedPostgresTest {
  @TempDir private Path dir;

  private Path serversDirectory(String name) throws IOException {
    assumeTrue(Ownership.runsAsRoot());
    dir.toFile().setExecutable(true, false);
    return Files.setOwner(
        Files.createDirectory(dir.resolve(name)),
        dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flyloft", "flyloft/postgres"})
  void rootFollowsNoLinkToAnotherUsersDirectory(String name) throws IOException {
    Path home = serversDirectory("home");
    Path roots = Files.createDirectory(dir.resolve("roots"));
    Ownership before = Ownership.of(roots);
    Ownership.createDirectories(home.resolve(name).getParent());
    Files.createSymbolicLink(home.resolve(name), roots);

    assertThatThrownBy(() -> Postgres.visit(TestPostgres.managedIn(home.resolve("flyloft"))))
        .hasMessageContaining("leads to " + roots + ", which belongs to root");

    assertThat(roots).isEmptyDirectory();
    assertThat(Ownership.of(roots)).isEqualTo(before);
  }

  @Test
  @Tag("full")
  void aClusterMayLieOnAnotherDiskButNothingIsWrittenThroughALinkInIt() throws IOException {
    Path home = serversDirectory("home");
    Path disk = serversDirectory("disk");
    Files.createSymbolicLink(home.resolve("postgres"), disk);
    Settings settings = TestPostgres.managedIn(home);
    Postgres.visit(settings).close();
    Path roots = Files.writeString(dir.resolve("roots"), "kept");
    Files.delete(disk.resolve("pg_hba.conf"));
    Files.createSymbolicLink(disk.resolve("pg_hba.conf"), roots);
    Files.delete(home.resolve("postgres-password"));

    try (Postgres postgres = Postgres.visit(settings)) {
      postgres.connect(postgres.schema()).close();
    }

    assertThat(roots).hasContent("kept");
    assertThat(Files.getOwner(disk.resolve("pg_hba.conf"))).isEqualTo(Files.getOwner(home));
  }
}
