package flyloft.code;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An environment's resolved configuration.
 *
 * @param modulepath with the directories that do not exist
 */
record Layout(
    String name,
    Path root,
    List<Path> modulepath,
    Optional<Path> manifest,
    Optional<String> configVersion,
    boolean reloadsEachRequest) {

  /** Every place that holds the environment's code. */
  List<Path> places() {
    List<Path> places = new ArrayList<>(List.of(root));
    places.addAll(modulepath);
    manifest.ifPresent(places::add);
    return places;
  }
}
