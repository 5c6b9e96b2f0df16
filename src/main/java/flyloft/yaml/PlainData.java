package flyloft.yaml;

import flyloft.http.Problem;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes what was read into data that Puppet takes, with aliases written out. Use one for each file,
 * as it limits how much they may come to in all.
 */
public final class PlainData {
  public static final int MAX_DEPTH = 100;

  // In characters, with a charge for each value.
  private static final long MAX_SIZE = 2L * RubyYaml.MAX_BYTES;
  private static final int CHARGE = 16;

  private long size;

  /**
   * An unmodifiable copy without {@link Symbol} or {@link Unfit}. A symbol as a key becomes text.
   *
   * @throws Problem that begins with "it holds", and quotes no value
   */
  public @Nullable Object of(@Nullable Object read) {
    return copy(read, 0);
  }

  private @Nullable Object copy(@Nullable Object read, int depth) {
    size += CHARGE + (read instanceof String text ? text.length() : 0);
    if (size > MAX_SIZE) {
      throw holds("aliases that make the file too large when written out");
    } else if (depth > MAX_DEPTH) {
      throw holds("values nested more than " + MAX_DEPTH + " deep");
    } else if (read instanceof Unfit unfit) {
      throw holds(unfit.what());
    } else if (read instanceof Symbol) {
      throw holds("a symbol, which Puppet cannot look up; put text that begins with : in quotes");
    } else if (read instanceof List<?> list) {
      List<@Nullable Object> copy = new ArrayList<>(list.size());
      list.forEach(element -> copy.add(copy(element, depth + 1)));
      return Collections.unmodifiableList(copy);
    } else if (read instanceof Map<?, ?> hash) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      withTextKeys(hash).forEach((key, value) -> copy.put(key(key), copy(value, depth + 1)));
      return Collections.unmodifiableMap(copy);
    }
    return scalar(read);
  }

  private static @Nullable Object scalar(@Nullable Object read) {
    if (read instanceof String text && text.codePoints().anyMatch(PlainData::isSurrogate)) {
      throw holds("text that is not valid Unicode");
    } else if (read instanceof Double number && Scalars.finite(number) instanceof Unfit unfit) {
      throw holds(unfit.what());
    }
    return read instanceof BigInteger number ? Scalars.narrowed(number) : read;
  }

  private static boolean isSurrogate(int character) {
    return Character.getType(character) == Character.SURROGATE;
  }

  private @Nullable Object key(@Nullable Object key) {
    if (key == null || key instanceof Boolean) {
      throw holds("a key that reads as " + key + "; put words such as on and no in quotes");
    }
    return copy(key, 0);
  }

  /** The same hash, with each of its own keys that is a symbol as text. */
  public static Map<@Nullable Object, @Nullable Object> withTextKeys(Map<?, ?> hash) {
    Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
    hash.forEach((key, value) -> copy.put(key instanceof Symbol it ? it.name() : key, value));
    return copy;
  }

  private static Problem holds(String what) {
    return Problem.invalid("it holds " + what);
  }
}
