package flyloft.deploy;

import flyloft.http.Problem;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes attempts on this server, and turns whatever stops one into words for the history. */
record Attempts(DeploySettings settings, Workshop workshop, Secrets secrets, String server) {
  /** It fails by a {@link DeployFailure}. */
  interface Work<T> {
    T run(Attempt attempt) throws IOException;
  }

  /** The value is null if it failed. */
  record Outcome<T>(@Nullable T value, DeployBuild build) {}

  <T> Outcome<T> make(Work<T> work) {
    Attempt attempt = new Attempt(workshop, settings.timeout(), new Transcript(redactor()));
    T value = null;
    String error = "";
    try {
      try {
        value = work.run(attempt);
      } finally {
        attempt.clear();
      }
    } catch (DeployFailure failure) {
      error = String.valueOf(failure.getMessage());
    } catch (Problem outage) {
      throw outage;
    } catch (IOException | RuntimeException e) {
      // Unrecorded, it would keep every other server waiting.
      error = e.toString();
    }
    // A server that stops has not failed: it is waited for no longer, and catches up.
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    return new Outcome<>(
        error.isEmpty() ? value : null,
        new DeployBuild(
            server,
            attempt.r10kStatus(),
            attempt.transcript.redact(error),
            attempt.startedAt,
            Instant.now(),
            attempt.transcript.text(),
            attempt.transcript.isTruncated()));
  }

  private Redactor redactor() {
    String forgeToken = settings.r10kSettings().at("/forge/authorization_token").asText();
    Redactor own =
        Redactor.of(
            Stream.of(settings.webhookSecret().orElse(""), forgeToken.replaceFirst("^Bearer ", ""))
                .filter(secret -> secret.strip().length() >= Redactor.SHORTEST)
                .toList());
    return secrets.current().redactor().and(own);
  }
}
