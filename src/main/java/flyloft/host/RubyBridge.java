package flyloft.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.catalog.Background;
import flyloft.catalog.CacheSettings;
import flyloft.catalog.Declarations;
import flyloft.catalog.Interpreters;
import flyloft.catalog.LoadedRuby;
import flyloft.catalog.Recording;
import flyloft.classify.Classifier;
import flyloft.code.CodeSnapshot;
import flyloft.code.Environments;
import flyloft.config.Settings;
import flyloft.hiera.lookup.Session;
import flyloft.http.Json;
import flyloft.inventory.AlreadyStored;
import flyloft.inventory.InventorySettings;
import flyloft.notify.ReportUrl;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.NodeCipher;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What Ruby may call. It is made before the JRubies, which start before the rest of Flyloft, and is
 * connected to that rest before any request arrives.
 */
public final class RubyBridge {
  private static final List<String> TRACER =
      List.of(
          "purity",
          "syntax",
          "read",
          "places",
          "context",
          "variable_uses",
          "screen",
          "file_reads",
          "data_backends",
          "vouched",
          "module_code",
          "verdicts",
          "held_variables",
          "trace",
          "variable_hooks",
          "narrowing_hooks",
          "posing",
          "ruby_hooks",
          "file_hooks",
          "code_graph",
          "code_trace",
          "code_report",
          "code_hooks",
          "data_hooks",
          "compile_hooks");

  /** A Ruby file to run, and the name that backtraces give it. */
  public record Script(String name, String source) {}

  private record Connected(Environments environments, RubyInventory inventory) {}

  private final Settings settings;
  private final List<Script> scripts = new ArrayList<>();
  private final Interpreters interpreters;
  private final AlreadyStored alreadyStored = new AlreadyStored();
  private volatile @Nullable PuppetSettings puppet;
  private volatile @Nullable Connected connected;
  private volatile @Nullable RubyHiera hiera;
  private volatile @Nullable RubyClassifier classifier;
  private volatile @Nullable NodeCipher nodeCipher;

  public RubyBridge(Settings settings) {
    this.settings = settings;
    boolean cache = CacheSettings.from(settings).enabled();
    scripts.add(script("flyloft"));
    scripts.add(script("node_secrets"));
    if (settings.flag("hiera.enabled")) {
      scripts.add(script("hiera/backend"));
      scripts.add(script("hiera/in_server"));
    }
    if (InventorySettings.from(settings).enabled()) {
      scripts.add(script("stored_catalog"));
      scripts.add(script("inventory"));
      if (settings.flag("secrets.learning.enabled")) {
        scripts.add(script("secrets"));
      }
      if (Classifier.isEnabled(settings)) {
        scripts.add(script("classified_node"));
        scripts.add(script("classification"));
      }
      if (settings.flag("exports.enabled")) {
        scripts.add(script("exports"));
      }
      if (cache) {
        scripts.add(script("background"));
      }
      TRACER.stream().filter(name -> cache).forEach(name -> scripts.add(script("tracer/" + name)));
    }
    scripts.add(script("description"));
    interpreters =
        new Interpreters(
            scripts.stream().map(Script::source).toList(), Declarations.from(settings));
  }

  private static Script script(String name) {
    String path = "flyloft/ruby/" + name + ".rb";
    try (InputStream in = RubyBridge.class.getResourceAsStream("/" + path)) {
      return new Script(path, new String(Objects.requireNonNull(in, path).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Settings settings() {
    return settings;
  }

  /** To run in each new JRuby, in order. The first one's value is given the bridge. */
  public List<Script> scripts() {
    return scripts;
  }

  PuppetSettings puppet() {
    return Objects.requireNonNull(puppet, "No JRuby has loaded Flyloft's Ruby");
  }

  Interpreters interpreters() {
    return interpreters;
  }

  AlreadyStored alreadyStored() {
    return alreadyStored;
  }

  void connect(RubyClassifier started) {
    classifier = started;
  }

  void connect(Environments environments, RubyInventory inventory) {
    connected = new Connected(environments, inventory);
  }

  void connect(NodeCipher cipher) {
    nodeCipher = cipher;
  }

  void connect(RubyHiera lookups) {
    hiera = lookups;
  }

  /** A JRuby that starts later reads puppet.conf again, and may then compile differently. */
  public synchronized void describePuppet(String json) {
    PuppetSettings described = Json.read(json.getBytes(UTF_8), PuppetSettings.class);
    if (puppet == null) {
      puppet = described;
    } else if (!puppet.equals(described)) {
      cannotTrace("Puppet's settings or the server's facts have changed; reload the server");
    }
  }

  public void cannotTrace(String why) {
    interpreters.cannotTrace(why);
  }

  public List<String> volatileFacts() {
    return List.copyOf(InventorySettings.from(settings).volatileFacts());
  }

  public LoadedRuby newInterpreter() {
    return interpreters.add();
  }

  public @Nullable Recording recording() {
    return interpreters.recording();
  }

  public @Nullable Background background() {
    return interpreters.background();
  }

  public @Nullable CodeSnapshot codeStamp(String environment) {
    Connected now = connected;
    return now == null ? null : now.environments().snapshot(environment).orElse(null);
  }

  public boolean isStoredByJava() {
    return alreadyStored.holds();
  }

  /** The report processors whose work Java does for a report that it stores. */
  public List<String> processorsInJava() {
    return ReportUrl.takenOver(settings, puppet()).isPresent()
        ? List.of("store", "http")
        : List.of("store");
  }

  public Session hieraSession() {
    return Objects.requireNonNull(hiera, "Flyloft has not started").open(recording());
  }

  /** For flyloft::secret(). {@code own} is the client's certificate, if the client is that node. */
  public String encryptForNode(String certname, @Nullable X509Certificate own, byte[] value) {
    Recording recording = recording();
    if (recording != null) {
      recording.encryptsForClient();
    }
    return Objects.requireNonNull(nodeCipher, "Flyloft has not started")
        .encrypt(certname, own == null ? null : own.getPublicKey(), value);
  }

  public RubyClassifier classifier() {
    return Objects.requireNonNull(classifier, "Flyloft has not started");
  }

  public RubyInventory inventory() {
    return Objects.requireNonNull(connected, "Flyloft has not started").inventory();
  }
}
