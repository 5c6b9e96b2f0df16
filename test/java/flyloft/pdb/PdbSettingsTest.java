package flyloft.pdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.listen.ListenSettings;
import flyloft.listen.Listener;
import flyloft.listen.Ports;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PdbSettingsTest {
  private static List<Listener> listeners(String block, Map<String, Object> hostConfig) {
    ListenSettings listen = PdbSettings.from(Settings.parse("puppetdb {" + block + "}")).listen();
    Ports ports = new Ports(TestApi.PUPPET, hostConfig);
    return Stream.of(ports.tls(listen, null), ports.plain(listen, null))
        .flatMap(Optional::stream)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allow: ["*.example.test"]                      | puppetdb.allow
          allow-read: ["a, b"]                           | puppetdb.allow-read
          allow: board                                   | puppetdb.allow
          listen.ssl-port: 0                             | puppetdb.listen.ssl-port
          listen { ssl-port: 8081, plain-port: 8081 }    | puppetdb.listen.plain-port
          listen.host: "https://puppet/"                 | puppetdb.listen.host
          """)
  void aWrongSettingIsNamed(String block, String name) {
    assertThatThrownBy(() -> listeners(block, Map.of()))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(name);
  }

  @Test
  void noPortOpensUnlessAskedFor() {
    assertThat(listeners("", Map.of())).isEmpty();
  }

  @Test
  void thePlainPortStaysOnLoopbackAndTheOtherSharesTheHostsTls() {
    Map<String, Object> own = Map.of("ssl-cert", "/site.pem", "client-auth", "want");

    List<Listener> both =
        listeners(
            "listen { host: \"192.0.2.1\", ssl-port: 8081, plain-port: 8080 }",
            Map.of("webserver", own));

    assertThat(both.get(0).webserver())
        .containsEntry("ssl-host", "192.0.2.1")
        .containsEntry("ssl-cert", "/site.pem")
        .containsEntry("client-auth", "want");
    assertThat(both.get(1).webserver()).containsEntry("host", "127.0.0.1");
  }
}
