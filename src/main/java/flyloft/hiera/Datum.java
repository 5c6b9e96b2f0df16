package flyloft.hiera;

import org.jspecify.annotations.Nullable;

/**
 * A key's value at one level.
 *
 * @param level a level's template as some node expands it, such as {@code role/web}
 * @param value as {@link Values} describes, not yet interpolated
 */
public record Datum(String level, String key, @Nullable Object value) implements Item {
  @Override
  public Address address() {
    return Address.ofValue(level, key);
  }

  /** Without the value, which may be sensitive. */
  @Override
  public String toString() {
    return address().toString();
  }
}
