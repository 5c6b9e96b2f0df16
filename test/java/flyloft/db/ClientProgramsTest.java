package flyloft.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientProgramsTest {
  private static ClientPrograms of(String url) {
    DatabaseSettings settings =
        DatabaseSettings.from(Settings.parse("database.url: \"" + url + "\""));
    return new ClientPrograms(settings, settings.address().orElseThrow());
  }

  @Test
  void theUrlBecomesLibpqsVariables() {
    String url = "postgresql://ann:p%40ss@db1.test:5433,[::1]/my%20db?ssl=true&sslrootcert=/ca.pem";
    assertThat(of(url).environment())
        .containsAllEntriesOf(
            Map.of(
                "PGHOST", "db1.test,::1",
                "PGPORT", "5433,5432",
                "PGDATABASE", "my db",
                "PGUSER", "ann",
                "PGPASSWORD", "p@ss",
                "PGSSLMODE", "verify-full",
                "PGSSLROOTCERT", "/ca.pem",
                "PGTARGETSESSIONATTRS", "primary"));
    assertThat(of(url + "&sslmode=require").environment()).containsEntry("PGSSLMODE", "require");
  }

  @Test
  void aProgramOfAnotherVersionWillNotDo() {
    assertThatThrownBy(() -> of("postgresql://db.test/flyloft").program(99, "pg_dump", List.of()))
        .hasMessageContaining("postgresql-client-99");
  }
}
