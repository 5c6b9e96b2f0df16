package flyloft.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.http.Problem;
import org.junit.jupiter.api.Test;

class GateTest {
  @Test
  void aFullGateRefusesAndOpensAgain() {
    Gate gate = new Gate(1, 0);
    assertThatThrownBy(() -> gate.pass(() -> gate.pass(() -> "second")))
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.status()).isEqualTo(503));
    assertThat(gate.pass(() -> "third")).isEqualTo("third");
  }
}
