package flyloft.catalog;

import flyloft.code.CodeSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * The modules' libraries and resource types that one JRuby holds. No flush reloads them, and one
 * environment's copy serves the others too, so they can differ from what a new JRuby would load.
 */
public final class LoadedRuby {
  private static final String UNKNOWN = "unknown";
  private static final String LIB = "/lib/";

  private final Map<Path, String> digestAsLoaded = new HashMap<>();
  private final Map<CodeSnapshot, Boolean> agreement = new WeakHashMap<>();
  private Instant lastReport = Instant.now();

  LoadedRuby() {}

  /** Ruby calls this before and after each traced compile, with every file if any is new. */
  public synchronized void loaded(List<String> files) {
    for (String file : files) {
      if (!digestAsLoaded.containsKey(Path.of(file))) {
        digestAsLoaded.put(Path.of(file), digestIfUntouched(Path.of(file)));
        agreement.clear();
      }
    }
    lastReport = Instant.now();
  }

  // The margin is for the file system's coarser clock.
  private String digestIfUntouched(Path file) {
    try {
      String digest = OutsideFiles.digest(file);
      FileTime changed = (FileTime) Files.getAttribute(file, "unix:ctime");
      return changed.toInstant().isBefore(lastReport.minusMillis(20)) ? digest : UNKNOWN;
    } catch (IOException e) {
      return UNKNOWN;
    }
  }

  synchronized boolean agreesWith(CodeSnapshot code) {
    return agreement.computeIfAbsent(
        code,
        unused ->
            digestAsLoaded.entrySet().stream()
                .allMatch(
                    loaded ->
                        counterpart(code, loaded.getKey())
                            .map(file -> OutsideFiles.digest(file).equals(loaded.getValue()))
                            .orElse(true)));
  }

  // The file that this environment would load under the same name.
  private static Optional<Path> counterpart(CodeSnapshot code, Path loaded) {
    String path = loaded.toString();
    for (int lib = path.indexOf(LIB); lib >= 0; lib = path.indexOf(LIB, lib + 1)) {
      for (Path module : code.modules().values()) {
        Path file = module.resolve(path.substring(lib + 1));
        if (code.covers(loaded) ? file.equals(loaded) : Files.isRegularFile(file)) {
          return Optional.of(file);
        }
      }
    }
    return Optional.of(loaded).filter(code::covers);
  }
}
