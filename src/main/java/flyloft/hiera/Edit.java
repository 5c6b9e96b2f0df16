package flyloft.hiera;

import org.jspecify.annotations.Nullable;

/** Puts an item at its address or, without one, removes what is there. */
public record Edit(Address address, @Nullable Item item) {
  public static Edit put(Item item) {
    return new Edit(item.address(), item);
  }

  public static Edit remove(Address address) {
    return new Edit(address, null);
  }

  @Override
  public String toString() {
    return (item == null ? "remove " : "set ") + address;
  }
}
