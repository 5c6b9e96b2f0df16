package flyloft.catalog;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Marks a compile that no agent asked for. It logs nothing, and stores nothing. */
public final class Background {
  private final @Nullable String forcedEnvironment;
  private final List<String> secrets = new ArrayList<>();

  Background(Replay replay) {
    forcedEnvironment = replay.forced() ? replay.environment() : null;
  }

  /** Null where the classifier decides, as it does for an agent. */
  public @Nullable String forcedEnvironment() {
    return forcedEnvironment;
  }

  /** Takes the values that an agent's compile would have had learned. */
  public void noteSecrets(List<String> values) {
    secrets.addAll(values);
  }

  List<String> secrets() {
    return List.copyOf(secrets);
  }
}
