package flyloft.archive;

import java.util.List;

/**
 * Counts of an import's entries.
 *
 * @param skipped those that were there already, or for which there was something newer
 * @param rejections the first few of the rejected
 */
public record ImportSummary(
    long imported, long skipped, long rejected, List<Rejection> rejections) {

  public boolean isComplete() {
    return rejected == 0;
  }

  @Override
  public String toString() {
    return "%d imported, %d skipped as known or outdated, %d rejected"
        .formatted(imported, skipped, rejected);
  }
}
