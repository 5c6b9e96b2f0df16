package flyloft.hiera;

import flyloft.http.Problem;
import java.util.List;

/** Refusals that list all their causes, so that one try shows all there is to mend. */
public final class Faults {
  private static final int MOST_LISTED = 50;

  private Faults() {}

  /** Does nothing if there are none. */
  public static void refuse(String heading, List<String> faults) {
    if (faults.size() == 1) {
      throw Problem.invalid(heading + ": " + faults.get(0));
    } else if (!faults.isEmpty()) {
      int more = faults.size() - MOST_LISTED;
      throw Problem.invalid(
          heading
              + ":\n  "
              + String.join("\n  ", faults.subList(0, Math.min(faults.size(), MOST_LISTED)))
              + (more > 0 ? "\n  and " + more + " more" : ""));
    }
  }
}
