package flyloft.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The site's programs that a catalog can depend on, run as the host runs them. */
public interface Programs {
  /** Runs {@code code-id-command}; null when none is set. */
  @Nullable String codeId(String environment);

  /** What the command prints; null if it cannot be run or does not exit with 0. */
  @Nullable String output(List<String> command, boolean withErrorOutput);
}
