package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import flyloft.config.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploySettingsTest {
  private static DeploySettings of(String hocon) {
    return DeploySettings.from(Settings.parse("deploy {" + hocon + "}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          enabled: true                     | deploy.remote
          webhook-secret: short             | deploy.webhook-secret
          r10k-settings.sources.a.remote: b | deploy.r10k-settings
          ssh.key-file: "/a b;c"            | deploy.ssh.key-file
          allow-fingerprints: ["AB:CD"]     | deploy.allow-fingerprints
          ignored-branches: [""]            | deploy.ignored-branches
          """)
  void aWrongSettingIsNamed(String hocon, String name) {
    assertThatThrownBy(() -> of(hocon)).hasMessageContaining(name);
  }

  @Test
  void rootNeedsAnotherUser() {
    assumeTrue(System.getProperty("user.name").equals("root"));
    for (String hocon : new String[] {"", "user: root", "user: no-such-user"}) {
      assertThatThrownBy(() -> new Workshop(of(hocon))).hasMessageContaining("deploy.user");
    }
  }
}
