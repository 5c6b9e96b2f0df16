package flyloft.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandboxes;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DoctorIT {
  @Test
  @Tag("full")
  void aRunningServerHasNoFailure() {
    Outcome doctor = Sandboxes.flyloft().cli("flyloft", "doctor");

    assertThat(doctor.status()).as(doctor.output()).isZero();
    for (String check :
        List.of("services", "auth.conf", "database", "schema", "key", "certificate", "ca", "crl")) {
      assertThat(doctor.output()).containsPattern("(?m)^ok +" + check + " ");
    }
  }
}
