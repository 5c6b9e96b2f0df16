package flyloft.catalog;

/**
 * Why a compile's catalog cannot be kept.
 *
 * @param kind one of a few fixed words, fit for a metric's label
 * @param detail names the function, template or file
 * @param place is nowhere if no line of code is the cause, as with a deploy during the compile
 */
record Uncacheable(String kind, String detail, Place place) {
  Uncacheable(String kind, String detail) {
    this(kind, detail, Place.NOWHERE);
  }

  /** Fit for a header, whatever a module calls its files. */
  String describe() {
    String text = "%.300s %.500s".formatted(detail, place.describe()).strip();
    return (text.isEmpty() ? kind : kind + ": " + text).replaceAll("[^ -~]", "?");
  }
}
