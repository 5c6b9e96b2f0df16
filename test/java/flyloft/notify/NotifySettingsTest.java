package flyloft.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotifySettingsTest {
  private static final Map<String, String> HTTP =
      Map.of("reports", "http", "reporturl", "http://board.test/upload");

  private static List<Receiver> receivers(String hocon, Map<String, String> puppetConf) {
    return NotifySettings.from(Settings.parse(hocon), Site.puppet(puppetConf)).receivers();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          url: "ftp://a.test"                          | url      | http or https
          url: "https://me:hunter2@a.test"             | url      | user and password
          url: null                                    | url      | http or https
          reports: xml                                 | reports  | yaml or json
          reports: null                                | reports  | either
          events: [run.failed]                         | reports  | either
          reports: null, events: [run.failed]          | secret   | Base64
          reports: null, events: [run.fialed]          | events   | job.ended
          reports: null, events: [job.ended], rule: x  | rule     | only reports and run.failed
          secret: hunter2                              | secret   | 24 bytes
          statuses: [broken]                           | statuses | unchanged
          rule: "no operator"                          | rule     | rule
          password: hunter2                            | user     | both
          headers { Host: hunter2 }                    | headers  | leave Host
          headers { Key: "hunter2\\n" }                | headers  | a line
          key-file: /key.pem                           | cert-file | both
          timeout: 2m                                  | timeout  | at most 90s
          max-age: 5                                   | max-age  | unit
          cafile: /ca.pem                              | cafile   | ca-file
          """)
  void aMistakeIsNamedWithoutItsValue(String change, String setting, String remedy) {
    String hocon = "notify.receivers.it { url: \"https://a.test\", reports: yaml, " + change + " }";

    assertThatThrownBy(() -> receivers(hocon, Map.of()))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("notify.receivers.it." + setting, remedy)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aNameMustBePlainAndItsOwn() {
    for (String name : List.of("reporturl", "\"a.b\"", "Board")) {
      assertThatThrownBy(() -> receivers("notify.receivers." + name + " {}", Map.of()))
          .hasMessageContaining("lower-case letters");
    }
  }

  @Test
  void reporturlIsLeftToPuppetUnlessFlyloftCanAndMaySendIt() {
    assertThat(receivers("", HTTP)).extracting(Receiver::name).containsExactly("reporturl");
    for (String off : List.of("notify.enabled", "notify.reporturl", "inventory.enabled")) {
      assertThat(receivers(off + ": false", HTTP)).isEmpty();
    }
    assertThat(receivers("", Map.of("reports", "store", "reporturl", "http://a.test"))).isEmpty();
    assertThat(receivers("", Map.of("reports", "http", "reporturl", "http://a_b/"))).isEmpty();
  }
}
