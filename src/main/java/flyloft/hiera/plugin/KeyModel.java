package flyloft.hiera.plugin;

import java.util.List;

/**
 * A key model in Java, found by {@link java.util.ServiceLoader}. Many threads share one instance,
 * and its verdict must depend on its arguments alone.
 */
public interface KeyModel {
  /**
   * One thing that is wrong.
   *
   * @param path the hash keys and array indexes that lead to it; empty for the whole value
   * @param message such as "must not be below min". It is withheld for a sensitive key.
   */
  record Fault(List<?> path, String message) {}

  /** What {@code hiera model plugin KEY NAME} calls it. */
  String name();

  /**
   * Returns nothing for a good value. A fault at a part that is not interpolated yet is dropped.
   *
   * @param value a String, Boolean, Long, BigInteger or Double, or an unmodifiable List or Map of
   *     these and of nulls
   * @param partial whether other levels may still add to it, so that nothing counts as missing
   */
  List<Fault> check(Object value, boolean partial);

  /** Whether the whole value may be null, which {@link #check} never gets. */
  default boolean allowsNull() {
    return false;
  }
}
