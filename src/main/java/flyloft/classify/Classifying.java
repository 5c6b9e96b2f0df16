package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.Versions;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.Facts;
import flyloft.rules.Subject;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Classification for one request, on its thread. The groups, the ENC's answer and external data are
 * each taken once, so a compile gets the very ones that the cache compared.
 */
public final class Classifying {
  private final Classifier classifier;
  private final Versions versions;
  private final Map<String, ObjectNode> externalData = new HashMap<>();
  private final Map<String, Classification> encAnswers = new HashMap<>();
  private @Nullable Problem encFailure;
  private @Nullable GroupTree tree;
  private boolean asksEnc = true;
  private Optional<Enc> puppetsEnc;

  Classifying(Classifier classifier, Versions versions) {
    this.classifier = classifier;
    this.versions = versions;
    puppetsEnc = classifier.puppetsEnc;
  }

  /** Takes the place of the saved groups. */
  public void propose(GroupTree proposed) {
    tree = proposed;
  }

  /** For work that no agent waits on: the ENC's last answer stands in for a call to it. */
  public void useLastEncAnswers() {
    asksEnc = false;
  }

  /**
   * For another server. This one's external_nodes is its own affair, and may be the very caller.
   */
  public void leaveOutPuppetsEnc() {
    puppetsEnc = Optional.empty();
  }

  /** A node as its stored facts have it, or by its name and external data alone. */
  public Subject subject(String certname, Optional<Facts> stored) {
    ObjectNode trusted =
        stored
            .map(Facts::trusted)
            .filter(known -> !known.isEmpty())
            .orElseGet(() -> Json.MAPPER.createObjectNode().put("certname", certname));
    return new Subject(
        certname, stored.map(Facts::values).orElseGet(trusted::objectNode), refreshed(trusted));
  }

  /** Empty where the groups are left out. */
  public GroupTree tree() {
    if (!classifier.settings.enabled() || classifier.settings.encAlone()) {
      return GroupTree.EMPTY;
    }
    if (tree == null) {
      tree = classifier.trees.at(versions);
    }
    return tree;
  }

  /** Whether {@link #of} is empty for every node. */
  public boolean isIdle() {
    return !classifier.settings.enabled()
        || (classifier.settings.enc().isEmpty() && tree().givesNothing());
  }

  /**
   * Empty if Flyloft has nothing for this node, which is then Puppet's own to find.
   *
   * @throws Problem 500 for a conflict or a failed ENC, and 503 without Postgres
   */
  public Optional<Classification> of(Subject node) {
    if (isIdle()) {
      return Optional.empty();
    }
    Optional<Enc> enc = classifier.settings.enc();
    if (enc.isEmpty()) {
      Classification ofGroups = tree().classify(node);
      if (ofGroups.equals(Classification.NOTHING)) {
        return Optional.empty();
      }
      if (puppetsEnc.isEmpty()) {
        return Optional.of(ofGroups);
      }
    }
    return Optional.of(outcome(node).classification());
  }

  /** How {@link #of} comes about. A conflict is a part of it. */
  public Outcome outcome(Subject node) {
    Map<Place, JsonNode> ofEnc =
        classifier
            .settings
            .enc()
            .or(() -> puppetsEnc)
            .map(enc -> encAnswer(enc, node.name()).places())
            .orElse(Map.of());
    return tree().outcome(node, ofEnc);
  }

  private Classification encAnswer(Enc enc, String certname) {
    if (encFailure != null) {
      throw encFailure;
    }
    EncAnswers answers = classifier.encAnswers();
    try {
      return encAnswers.computeIfAbsent(
          certname,
          name ->
              asksEnc
                  ? answers.ask(enc, versions, name)
                  : answers.last(versions, name).orElse(Classification.NOTHING));
    } catch (Problem failure) {
      encFailure = failure;
      throw failure;
    }
  }

  public ObjectNode externalData(String certname) {
    return classifier.settings.enabled()
        ? externalData.computeIfAbsent(
            certname, name -> classifier.externalData().at(versions, name))
        : Json.MAPPER.createObjectNode();
  }

  /** {@code $trusted} with the external data of the node that it names. */
  public ObjectNode withExternalData(ObjectNode trusted) {
    return trusted.hasNonNull("certname")
        ? ExternalData.addedTo(trusted, externalData(trusted.path("certname").asText()))
        : trusted;
  }

  /** Likewise for a stored {@code $trusted}, which has the data of the node's last run. */
  public ObjectNode refreshed(ObjectNode stored) {
    boolean allOurs =
        classifier.settings.enabled()
            && !classifier.hasExternalCommand
            && stored.has("external")
            && versions.of(ExternalData.TOPIC) > 0;
    return withExternalData(
        allOurs ? stored.deepCopy().set("external", stored.objectNode()) : stored);
  }
}
