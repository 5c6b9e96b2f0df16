package flyloft.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.config.Settings;
import flyloft.http.Json;
import flyloft.puppet.PuppetSettings;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Ruby may call. It is made before the JRubies, which start before the rest of Flyloft. */
public final class RubyBridge {
  private final Settings settings;
  private volatile @Nullable PuppetSettings puppet;

  public RubyBridge(Settings settings) {
    this.settings = settings;
  }

  Settings settings() {
    return settings;
  }

  PuppetSettings puppet() {
    return Objects.requireNonNull(puppet, "No JRuby has loaded Flyloft's Ruby");
  }

  /**
   * The resources to run in each new JRuby, in order. The first one's value is given the bridge.
   */
  public List<String> scripts() {
    return List.of("flyloft/ruby/flyloft.rb");
  }

  public void describePuppet(String json) {
    puppet = Json.read(json.getBytes(UTF_8), PuppetSettings.class);
  }
}
