package flyloft.catalog;

import java.time.Instant;

/**
 * A cached catalog that differed from a fresh compile with the same inputs.
 *
 * @param served false in observe mode, where the agent got the fresh one
 * @param resources how many differ
 */
public record Mismatch(
    long id,
    String node,
    String environment,
    String server,
    Instant foundAt,
    boolean served,
    int resources) {

  /**
   * One mismatch in full.
   *
   * @param diff from the cached catalog to the fresh one, cut short where it is long
   * @param error why the fresh compile failed, if it did
   */
  public record Details(Mismatch mismatch, CatalogDiff diff, String error) {}
}
