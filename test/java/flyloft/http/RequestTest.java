package flyloft.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTest {
  private static final int LIMIT = 300_000;

  @ParameterizedTest
  @CsvSource({"0, 0", "10, 10", "10, ''", "10, x", "10, 4", "10, 20", "300000, 300000"})
  void theBodyIsWhatCameWhateverWasDeclared(int length, String declared) {
    byte[] body = new byte[length];
    new Random(1).nextBytes(body);

    assertThat(request(body, declared).readBody(LIMIT, "limit")).isEqualTo(body);
  }

  @ParameterizedTest
  @CsvSource({"300001, 300001", "300001, ''", "300001, 10", "0, 999999999999"})
  void oneByteMoreIsRefused(int length, String declared) {
    assertThatThrownBy(() -> request(new byte[length], declared).readBody(LIMIT, "the-setting"))
        .isInstanceOfSatisfying(Problem.class, it -> assertThat(it.status()).isEqualTo(413))
        .hasMessageContaining("the-setting");
  }

  private static Request request(byte[] body, String declared) {
    return new Request(
        "PUT",
        "/",
        "",
        Map.of("content-length", declared),
        new ByteArrayInputStream(body),
        new Client("", false, null, ""));
  }
}
