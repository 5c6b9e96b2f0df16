package flyloft.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.catalog.Recording;
import flyloft.classify.Classification;
import flyloft.classify.Classifier;
import flyloft.classify.Classifying;
import flyloft.http.Json;
import flyloft.inventory.Submissions;
import flyloft.rules.Subject;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What Ruby asks of the classifier, in JSON. A traced compile gets it through its recording. */
public final class RubyClassifier {
  private static final String NOTHING = "null";

  private final RubyBridge bridge;
  private final Classifier classifier;
  private final Outages outages;

  @SuppressWarnings("ThreadLocalUsage") // One for each start, and empty between requests.
  private final ThreadLocal<Classifying> current = new ThreadLocal<>();

  RubyClassifier(RubyBridge bridge, Classifier classifier, Outages outages) {
    this.bridge = bridge;
    this.classifier = classifier;
    this.outages = outages;
  }

  /** Puppet may look for a node several times in one request, and the ENC is asked once. */
  <T> T during(Supplier<T> puppet) {
    current.set(classifier.forRequest());
    try {
      return puppet.get();
    } finally {
      current.remove();
    }
  }

  private Classifying classifying() {
    return Optional.ofNullable(current.get()).orElseGet(classifier::forRequest);
  }

  /** Java's null if it takes the node's facts to say. JSON's if Puppet is to find the node. */
  public @Nullable String known(String certname) {
    Recording recording = bridge.recording();
    if (recording != null && recording.mayClassify(certname)) {
      return json(outages.noting(recording::classification));
    }
    return outages.noting(() -> classifying().isIdle()) ? NOTHING : null;
  }

  public String classify(String certname, String facts, String trusted) {
    Subject node = new Subject(Submissions.certname(certname), object(facts), object(trusted));
    return json(outages.noting(() -> classifying().of(node)));
  }

  public String externalData(String certname) {
    Recording recording = bridge.recording();
    return outages
        .noting(
            () ->
                recording == null
                    ? classifying().externalData(certname)
                    : recording.externalData(certname))
        .toString();
  }

  /** A {@code $trusted} that came from no certificate, with the external data of now. */
  public String refreshTrusted(String trusted) {
    return outages.noting(() -> classifying().refreshed(object(trusted))).toString();
  }

  private static String json(Optional<Classification> classification) {
    return classification.map(Classification::json).orElse(NOTHING);
  }

  private static ObjectNode object(String json) {
    return Json.read(json.getBytes(UTF_8), ObjectNode.class);
  }
}
