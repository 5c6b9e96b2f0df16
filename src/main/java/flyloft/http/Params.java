package flyloft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The parameters of a query string or form. Values stay bytes, as one may be megabytes of facts.
 */
public final class Params {
  private static final int MAX_PARAMS = 1000;

  private final Map<String, List<byte[]>> values = new LinkedHashMap<>();

  private Params() {}

  public static Params parse(String query) {
    return parse(query, new byte[0]);
  }

  /** A name in both the query and the form counts as repeated, unless they agree. */
  public static Params parse(String query, byte[] form) {
    Params params = new Params();
    params.add(query.getBytes(UTF_8));
    Params inForm = new Params();
    inForm.add(form);
    inForm.values.forEach(
        (name, more) -> {
          List<byte[]> known = params.values.computeIfAbsent(name, unused -> new ArrayList<>());
          if (!Arrays.deepEquals(known.toArray(), more.toArray())) {
            known.addAll(more);
          }
        });
    return params;
  }

  private void add(byte[] text) {
    int count = 0;
    for (int start = 0; start < text.length; ) {
      int end = find(text, '&', start, text.length);
      if (end > start) {
        if (++count > MAX_PARAMS) {
          throw Problem.invalid("The request has more than " + MAX_PARAMS + " parameters");
        }
        int equals = find(text, '=', start, end);
        values
            .computeIfAbsent(
                new String(unescape(text, start, equals), UTF_8), k -> new ArrayList<>())
            .add(unescape(text, Math.min(equals + 1, end), end));
      }
      start = end + 1;
    }
  }

  private static int find(byte[] text, char wanted, int from, int to) {
    int at = from;
    while (at < to && text[at] != wanted) {
      at++;
    }
    return at;
  }

  /** Undoes form escaping. Like Ruby's, it leaves a percent sign alone unless hex digits follow. */
  public static byte[] unescape(byte[] text) {
    return unescape(text, 0, text.length);
  }

  /** Undoes the escaping of a path, where a plus sign is itself. */
  public static String unescapePath(String text) {
    return new String(unescape(text.replace("+", "%2B").getBytes(UTF_8)), UTF_8);
  }

  // URLDecoder is several times slower on facts, where every third character is an escape.
  private static byte[] unescape(byte[] text, int from, int to) {
    byte[] plain = new byte[to - from];
    int length = 0;
    for (int at = from; at < to; at++) {
      int next = text[at];
      if (next == '+') {
        next = ' ';
      } else if (next == '%' && at + 2 < to) {
        int escaped = Character.digit(text[at + 1], 16) << 4 | Character.digit(text[at + 2], 16);
        if (escaped >= 0) {
          next = escaped;
          at += 2;
        }
      }
      plain[length++] = (byte) next;
    }
    return length == plain.length ? plain : Arrays.copyOf(plain, length);
  }

  public Set<String> names() {
    return values.keySet();
  }

  public boolean isRepeated(String name) {
    return values.getOrDefault(name, List.of()).size() > 1;
  }

  /** The first value. */
  public Optional<byte[]> bytes(String name) {
    return values.getOrDefault(name, List.of()).stream().findFirst();
  }

  /** The first value. */
  public Optional<String> text(String name) {
    return bytes(name).map(value -> new String(value, UTF_8));
  }

  public List<String> all(String name) {
    return values.getOrDefault(name, List.of()).stream().map(v -> new String(v, UTF_8)).toList();
  }
}
