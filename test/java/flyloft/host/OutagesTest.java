package flyloft.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import flyloft.http.Problem;
import flyloft.http.Response;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class OutagesTest {
  private final Outages outages = new Outages();

  @Test
  void anOutageThatRubyRescuedStillRefusesThatRequestAndNoOther() {
    Problem away = Problem.unavailable("away", Duration.ofSeconds(1));

    assertThat(catchThrowable(() -> outages.overrule(rescuing(away)))).isSameAs(away);
    assertThat(outages.overrule(rescuing(Problem.invalid("a bad query"))).status()).isEqualTo(200);
  }

  private Supplier<Response> rescuing(Problem problem) {
    Supplier<String> failing =
        () -> {
          throw problem;
        };
    return () -> {
      assertThat(catchThrowable(() -> outages.noting(failing))).isSameAs(problem);
      return Response.text(200, "a catalog");
    };
  }
}
