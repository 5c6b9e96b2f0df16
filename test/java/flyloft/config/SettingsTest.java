package flyloft.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.db.Database;
import flyloft.host.RubyBridge;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          catalog-cache.tll: 1h                | flyloft.catalog-cache.tll: there is no such setting
          catalog-cache: false                 | flyloft.catalog-cache: give a block
          catalog-cache.ttl: 3600              | flyloft.catalog-cache.ttl: give a positive duration
          catalog-cache.ttl: -1h               | flyloft.catalog-cache.ttl: give a positive duration
          catalog-cache.enabled: perhaps       | flyloft.catalog-cache.enabled: give true or false
          inventory.max-report-size: 2TiB      | flyloft.inventory.max-report-size: give a size
          database.pool-size: 2.5              | flyloft.database.pool-size: give a whole number
          database.url: "mysql://u:hush@h/db"  | flyloft.database.url: give postgresql://
          database.schema: "a;b"               | flyloft.database.schema: give lower-case
          data-dir: relative                   | flyloft.data-dir: give an absolute path
          """)
  void aWrongSettingIsNamed(String hocon, String message) {
    assertThatThrownBy(
            () -> {
              Settings settings = Settings.parse(hocon);
              new RubyBridge(settings);
              Database.open(settings).close();
            })
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }

  @Test
  void aDirectoryReadsAsTheHostReadsIt(@TempDir Path confd) throws IOException {
    Files.writeString(
        confd.resolve("flyloft.conf"), "\ufeffflyloft {\r\n\r\n  catalog-cache.ttl: 2h\r\n}\r\n");
    Files.writeString(
        confd.resolve("more.conf"), "flyloft.files.enabled: false, webserver.port: 1");
    Files.writeString(confd.resolve("old.conf"), "# caf\u00e9", StandardCharsets.ISO_8859_1);
    Files.writeString(confd.resolve("flyloft.conf.bak"), "flyloft.nonsense: 1");

    Settings settings = Settings.load(confd);

    assertThat(settings.duration("catalog-cache.ttl")).isEqualTo(Duration.ofHours(2));
    assertThat(settings.flag("files.enabled")).isFalse();
  }

  @Test
  void theShippedFileIsValid() throws IOException {
    assertThat(Settings.load(Path.of("puppetserver-config/conf.d")).flag("files.enabled")).isTrue();
  }
}
