package flyloft.classify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Versions;
import flyloft.manifests.Manifests;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.Keyring;
import flyloft.secrets.Secrets;
import java.util.List;
import java.util.Optional;

/** The groups, the ENC and external data, for one server or command. */
public final class Classifier {
  /** One of these versions rises with each change of groups or external data. */
  public static final List<String> TOPICS = List.of(GroupStore.TOPIC, ExternalData.TOPIC);

  final ClassifierSettings settings;
  final GroupTrees trees;

  /** What {@code node_terminus = exec} runs. */
  final Optional<Enc> puppetsEnc;

  final boolean hasExternalCommand;

  private final Database database;
  private final Secrets secrets;
  private final GroupStore store;
  private final ExternalData externalData;
  private final EncAnswers encAnswers;

  /** {@code puppet} is empty for a command on a machine where no server has run. */
  public Classifier(
      Settings given,
      Database database,
      Keyring keyring,
      Secrets secrets,
      Optional<PuppetSettings> puppet) {
    this.database = database;
    this.secrets = secrets;
    settings = ClassifierSettings.from(given);
    store = new GroupStore(keyring);
    trees = new GroupTrees(database, store);
    externalData = new ExternalData(database, keyring, secrets);
    encAnswers = new EncAnswers(database, keyring, settings.lastGood());
    puppetsEnc =
        puppet
            .filter(its -> its.terminus("node").equals("exec"))
            .map(its -> List.of(its.get("external_nodes").strip().split("\\s+")))
            .map(command -> new ProgramEnc(command, settings.limits()));
    hasExternalCommand =
        puppet.filter(it -> !it.get("trusted_external_command").isEmpty()).isPresent();
  }

  public static boolean isEnabled(Settings settings) {
    return settings.flag("classification.enabled");
  }

  /** On, off, or idle with the reason. */
  public String state(PuppetSettings puppet, boolean hasInventory) {
    if (!settings.enabled() || !hasInventory) {
      return settings.enabled() ? "idle: it needs the inventory" : "off";
    }
    return puppet.terminus("node").matches("plain|exec")
        ? "on"
        : "idle: nodes come from a terminus other than plain or exec";
  }

  /** With every change that is committed. */
  public GroupTree tree() {
    return trees.at(new Versions(database));
  }

  /** {@code code} is what classes are checked against; without it, they are taken on trust. */
  public Groups groups(Caller caller, Optional<Manifests> code) {
    return new Groups(database, store, trees, secrets, caller, code);
  }

  public ExternalData externalData() {
    return externalData;
  }

  public EncAnswers encAnswers() {
    return encAnswers;
  }

  public Classifying forRequest(Versions versions) {
    return new Classifying(this, versions);
  }

  /** For a request that reads no other shared input. */
  public Classifying forRequest() {
    return forRequest(new Versions(database));
  }

  /** {@code $trusted} with the node's external data, for facts that come without a compile. */
  public ObjectNode trustedToStore(ObjectNode trusted) {
    return settings.enabled() && trusted.hasNonNull("certname")
        ? ExternalData.addedTo(
            trusted, externalData.currentOrLastKnown(trusted.path("certname").asText()))
        : trusted;
  }
}
