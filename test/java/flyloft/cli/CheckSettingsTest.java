package flyloft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "catalog-cache.ttl: 12h, 0, No mistake",
    "catalog-cache.tll: 12h, 1, no such setting",
    "deploy.webhook-secret: short, 1, characters or more",
    "catalog-cache.ttl: 12, 1, with a unit"
  })
  void aFileOfAnyNameIsChecked(String line, String status, String message, @TempDir Path directory)
      throws IOException {
    Path file = Files.writeString(directory.resolve("flyloft.conf.new"), "flyloft." + line);
    assertThat(TestCommands.run("check-settings", "--config", file.toString()))
        .startsWith(status)
        .contains(message);
  }
}
