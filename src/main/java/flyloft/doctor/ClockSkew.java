package flyloft.doctor;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** Whether this machine and Postgres agree on the time, as both stamp and expire things. */
record ClockSkew(Postgres postgres, Clock clock) {
  private static final Duration NOTABLE = Duration.ofSeconds(2);
  private static final Duration HARMFUL = Duration.ofSeconds(30);

  void check(Notes notes) {
    Handle db = postgres.connection();
    Instant asked = clock.instant();
    Instant theirs = DiagnosisStore.now(db);
    Instant answered = clock.instant();
    // Only what the round trip cannot explain counts.
    boolean ahead = asked.isAfter(theirs);
    Duration skew = ahead ? Duration.between(theirs, asked) : Duration.between(answered, theirs);
    String message =
        "This machine's clock is %d seconds %s Postgres's."
            .formatted(Math.round(skew.toMillis() / 1000.0), ahead ? "ahead of" : "behind");
    String fix = "Keep both machines' clocks with NTP.";
    if (skew.compareTo(HARMFUL) > 0) {
      notes.fail(message, fix);
    } else if (skew.compareTo(NOTABLE) > 0) {
      notes.warn(message, fix);
    }
    notes.otherwiseOk("It is within " + NOTABLE.toSeconds() + " seconds of Postgres's.");
  }
}
