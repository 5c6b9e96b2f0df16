package flyloft.catalog;

import java.util.List;

/**
 * What a {@link Scenario} would do to one node. All of it is redacted.
 *
 * @param message why it fails, or why nothing can be said
 * @param causes what the node reads of the change
 * @param files the sources that its catalog names, and whose content would differ
 */
public record Forecast(
    Verdict verdict,
    String message,
    CatalogDiff diff,
    List<String> causes,
    List<String> files,
    List<String> notes,
    int compiles) {

  /** Of the catalog alone. */
  public enum Verdict {
    UNAFFECTED,
    SAME,
    DIFFERS,
    FAILS,
    UNKNOWN
  }
}
