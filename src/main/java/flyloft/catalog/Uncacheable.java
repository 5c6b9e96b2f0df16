package flyloft.catalog;

/**
 * Why a compile's catalog cannot be kept.
 *
 * @param kind one of a few fixed words, fit for a metric's label
 * @param detail names the function, template or file
 */
record Uncacheable(String kind, String detail) {
  /** Fit for a header, whatever a module calls its files. */
  String describe() {
    String text = detail.isEmpty() ? kind : kind + ": " + detail;
    return "%.300s".formatted(text.replaceAll("[^ -~]", "?"));
  }
}
