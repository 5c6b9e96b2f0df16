package flyloft.catalog;

import flyloft.http.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This server's JRubies, and the way by which the tracer in each reaches its request. */
public final class Interpreters {
  private static final Logger LOG = LoggerFactory.getLogger(Interpreters.class);

  @SuppressWarnings("ThreadLocalUsage") // One for each start, and empty between requests.
  private final ThreadLocal<Recording> recording = new ThreadLocal<>();

  @SuppressWarnings("ThreadLocalUsage") // Likewise.
  private final ThreadLocal<Background> background = new ThreadLocal<>();

  private final String tracerVersion;
  private final Declarations declarations;
  private volatile String poolId = "";
  private volatile @Nullable String whyUntraceable;

  public Interpreters(List<String> tracerSources) {
    this(tracerSources, Declarations.NONE);
  }

  public Interpreters(List<String> tracerSources, Declarations declarations) {
    this.declarations = declarations;
    tracerVersion = new Fingerprint().add(Json.write(tracerSources)).finish();
  }

  public LoadedRuby add() {
    poolId = UUID.randomUUID().toString();
    return new LoadedRuby();
  }

  /** Turns the cache off until the next reload. */
  public void cannotTrace(String why) {
    if (!why.equals(whyUntraceable)) {
      LOG.warn("The catalog cache is off: {}", why);
    }
    whyUntraceable = why;
  }

  public Optional<String> whyUntraceable() {
    return Optional.ofNullable(whyUntraceable);
  }

  /** Null when the compile on this thread came by a route that the cache does not serve. */
  public @Nullable Recording recording() {
    return recording.get();
  }

  void attach(Recording started) {
    recording.set(started);
  }

  void detach() {
    recording.remove();
  }

  Declarations declarations() {
    return declarations;
  }

  /** Null unless this thread compiles without an agent. */
  public @Nullable Background background() {
    return background.get();
  }

  void enter(Background compile) {
    background.set(compile);
  }

  void leave() {
    background.remove();
  }

  String tracerVersion() {
    return tracerVersion;
  }

  /** Changes whenever a JRuby is replaced. */
  String poolId() {
    return poolId;
  }
}
