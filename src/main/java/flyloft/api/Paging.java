package flyloft.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which page of a list is wanted. A cursor is the sort key of the last item seen. */
public record Paging(int limit, @Nullable String cursor) {
  public static final int USUAL = 100;
  public static final int MOST = 1000;

  /** {@code next} is null on the last page. */
  public record Page<T>(List<T> items, @Nullable String next) {}

  public Paging {
    if (limit < 1 || limit > MOST) {
      throw Problem.invalid("'limit' must be 1 to " + MOST);
    }
  }

  /** How many rows to read: one more than the page shows whether another follows. */
  public int rows() {
    return limit + 1;
  }

  /** The last key seen, or empty text on the first page. */
  public String after() {
    return after(Function.identity(), "");
  }

  /** The last key seen, as {@code reader} reads it, or {@code first} on the first page. */
  public <K> K after(Function<String, K> reader, K first) {
    if (cursor == null) {
      return first;
    }
    try {
      String key = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
      if (Json.isStorable(key)) {
        return reader.apply(key);
      }
    } catch (RuntimeException e) {
      throw notACursor();
    }
    throw notACursor();
  }

  private static Problem notACursor() {
    return Problem.invalid("'cursor' must be the 'next' of an earlier page of this list");
  }

  /** From up to {@link #rows} items in the order of their keys. */
  public <T> Page<T> page(List<T> rows, Function<T, Object> key) {
    if (rows.size() <= limit) {
      return new Page<>(rows, null);
    }
    byte[] last = key.apply(rows.get(limit - 1)).toString().getBytes(UTF_8);
    return new Page<>(
        rows.subList(0, limit), Base64.getUrlEncoder().withoutPadding().encodeToString(last));
  }
}
