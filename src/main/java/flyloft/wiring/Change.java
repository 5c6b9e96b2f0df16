package flyloft.wiring;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One step of a {@link Plan}. */
interface Change {
  /** What it writes, in a directory that must be writable. */
  Path path() throws IOException;

  /** What a dry run prints. */
  List<String> preview();

  /** Keeps what it replaces under a name with that suffix, and says what it did. */
  String apply(String backupSuffix) throws IOException;
}
