package flyloft.http;

import java.util.Arrays;
import java.util.OptionalLong;

/** A request's If-Match header. Check it under the lock of the row that is to change. */
public record Precondition(String header) {
  public static final Precondition NONE = new Precondition("");

  public static String etag(Versioned current) {
    return "\"" + current.version() + "\"";
  }

  /** The version that it names, if it names exactly one. */
  public OptionalLong version() {
    return header.strip().matches("\"\\d{1,18}(--gzip)?\"")
        ? OptionalLong.of(Long.parseLong(header.replaceAll("\\D", "")))
        : OptionalLong.empty();
  }

  public void check(Versioned current) {
    // Jetty adds this ending to the ETag of an answer that it compresses.
    String[] accepted = header.replace("--gzip\"", "\"").strip().split("\\s*,\\s*");
    if (!header.isEmpty()
        && Arrays.stream(accepted).noneMatch(tag -> tag.equals("*") || tag.equals(etag(current)))) {
      throw new Problem(
          412, "It has changed since you read it, and is at version " + current.version());
    }
  }
}
