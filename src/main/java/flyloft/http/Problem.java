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
  private final @Nullable String kind;
  private final transient @Nullable Object details;

  public Problem(int status, String message) {
    this(status, message, null);
  }

  private Problem(int status, String message, @Nullable Duration retryAfter) {
    this(status, message, retryAfter, null, null);
  }

  private Problem(
      int status,
      String message,
      @Nullable Duration retryAfter,
      @Nullable String kind,
      @Nullable Object details) {
    super(message, null, false, false);
    this.kind = kind;
    this.details = details;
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

  /** For the clients that tell causes of one status apart, such as {@code missing-parent}. */
  public Problem ofKind(String name) {
    return new Problem(status, getMessage(), retryAfter, name, details);
  }

  /** For the same clients: what they are given as JSON beside the kind. */
  public Problem withDetails(Object value) {
    return new Problem(status, getMessage(), retryAfter, kind, value);
  }

  public Optional<String> kind() {
    return Optional.ofNullable(kind);
  }

  public Optional<Object> details() {
    return Optional.ofNullable(details);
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
