package flyloft.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A program runs once for a request, so a compile gets the very answer that was compared. */
final class Outputs {
  private final Programs programs;
  private final Map<List<String>, Optional<String>> known = new HashMap<>();

  Outputs(Programs programs) {
    this.programs = programs;
  }

  /** Empty if it failed. */
  Optional<String> of(List<String> command) {
    return known.computeIfAbsent(
        command, unused -> Optional.ofNullable(programs.output(command, false)));
  }
}
