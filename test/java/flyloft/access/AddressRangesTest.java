package flyloft.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.Settings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressRangesTest {
  private static AddressRanges of(String range) {
    return AddressRanges.from(
        Settings.parse("stagehand.enc-allow: [\"" + range + "\"]"), "stagehand.enc-allow");
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.7, 192.0.2.7, true",
    "192.0.2.7, 192.0.2.70, false",
    "192.0.2.7, ::ffff:192.0.2.7, true",
    "192.0.2.128/25, 192.0.2.255, true",
    "192.0.2.128/25, 192.0.2.127, false",
    "0.0.0.0/0, 198.51.100.1, true",
    "0.0.0.0/0, ::1, false",
    "0.0.0.0/0, '', false",
    "2001:DB8::/32, [2001:db8:0:0:0:0:0:1%eth0], true",
    "2001:db8::/32, 2001:db9::1, false"
  })
  void anAddressIsInItsNetwork(String range, String address, boolean within) {
    assertThat(of(range).contains(address)).isEqualTo(within);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "*", "cafe", "192.0.2", "192.0.2.256", "192.0.2.0/33", "192.0.2.0/"})
  void anythingElseStopsTheStart(String range) {
    assertThatThrownBy(() -> of(range))
        .hasMessageContainingAll("stagehand.enc-allow", "no address");
  }
}
