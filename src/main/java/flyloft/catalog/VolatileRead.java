package flyloft.catalog;

/**
 * A read that takes in a fact which changes on every run. Its catalog is kept, but never hits.
 *
 * @param what such as {@code $facts}, {@code $facts['memory']}, or "every variable"
 */
public record VolatileRead(String what, Place place) {
  public String describe() {
    return ("reads " + what + " " + place.describe()).strip();
  }
}
