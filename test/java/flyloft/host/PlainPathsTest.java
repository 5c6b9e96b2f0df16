package flyloft.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlainPathsTest {
  @ParameterizedTest
  @CsvSource({
    "/puppet/v3/catalog/web-01.example.test, /puppet/v3/catalog/",
    "/puppet/v3/file_metadata/modules/M/a..b/, /puppet/v3/file_metadata/",
    "/puppet/v3/node/, /puppet/v3/node/",
    "/puppet/v3/environments, ''",
    "/puppet/v4/catalog/a, ''",
    "/, ''"
  })
  void aPlainPathNamesItsRoute(String path, String route) {
    assertThat(PlainPaths.isPlain(path)).isTrue();
    assertThat(PlainPaths.routeOf(path)).isEqualTo(route);
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", ".", "a/../b", "a/./b", "/a", "a//b", "a%2Fb", "a;b", "a+b", "é"})
  void whatTheHostWouldChangeIsLeftToIt(String rest) {
    assertThat(PlainPaths.isPlain("/puppet/v3/node/" + rest)).isFalse();
    assertThat(PlainPaths.routeOf("/puppet/v3/node/" + rest)).isEmpty();
  }
}
