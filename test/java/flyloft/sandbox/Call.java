package flyloft.sandbox;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request. The target goes out exactly as given, neither escaped nor normalised. It accepts
 * JSON until told otherwise.
 */
public record Call(
    String method, String target, Map<String, String> headers, byte @Nullable [] body) {

  public static Call of(String method, String target) {
    return new Call(method, target, Map.of("Accept", "application/json"), null);
  }

  public static Call get(String target) {
    return of("GET", target);
  }

  public static Call put(String target, String contentType, String body) {
    return of("PUT", target).withBody(contentType, body.getBytes(StandardCharsets.UTF_8));
  }

  public static Call post(String target, String contentType, String body) {
    return of("POST", target).withBody(contentType, body.getBytes(StandardCharsets.UTF_8));
  }

  public Call withBody(String contentType, byte[] content) {
    return new Call(method, target, headers, content).withHeader("Content-Type", contentType);
  }

  public Call accepting(String types) {
    return withHeader("Accept", types);
  }

  /** Sets a header, or with a null value removes it. */
  public Call withHeader(String name, @Nullable String value) {
    Map<String, String> changed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    changed.putAll(headers);
    changed.compute(name, (key, old) -> value);
    return new Call(method, target, Collections.unmodifiableMap(changed), body);
  }

  @Override
  public String toString() {
    return method + " " + target;
  }
}
