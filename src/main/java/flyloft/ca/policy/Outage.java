package flyloft.ca.policy;

import flyloft.http.Problem;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A decision that could not be made. The agent is told to try again, and only the log says why. */
final class Outage {
  private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

  private Outage() {}

  static Problem of(String what, String cause) {
    LOG.warn("{} gave no answer: {}", what, cause);
    return Problem.unavailable(
        what + " gave no answer; the server's log has the cause", Duration.ofSeconds(30));
  }
}
