package flyloft.http;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A refusal whose message is fit for the client. Each family of routes renders it its own way. */
public final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final @Nullable Duration retryAfter;

  public Problem(int status, String message) {
    this(status, message, null);
  }

  private Problem(int status, String message, @Nullable Duration retryAfter) {
    super(message, null, false, false);
    this.status = status;
    this.retryAfter = retryAfter;
  }

  public static Problem invalid(String message) {
    return new Problem(400, message);
  }

  public static Problem notFound(String message) {
    return new Problem(404, message);
  }

  /** Agents wait and try again only when told how long to wait. */
  public static Problem unavailable(String message, Duration retryAfter) {
    return new Problem(503, message, retryAfter);
  }

  public static Problem tooManyRequests(String message, Duration retryAfter) {
    return new Problem(429, message, retryAfter);
  }

  public int status() {
    return status;
  }

  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
