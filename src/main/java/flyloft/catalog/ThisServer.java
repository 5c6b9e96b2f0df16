package flyloft.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import flyloft.classify.Classifier;
import flyloft.code.CodeSnapshot;
import flyloft.code.Environments;
import flyloft.http.Json;
import flyloft.puppet.PuppetSettings;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** The inputs of a compile that belong to this server, and not to one request. */
public final class ThisServer {
  // These name a server or its neighbours, and change no compile unless the code asks for them.
  // Nor do paths: the files that Puppet reads through them are inputs themselves.
  private static final Set<String> NOT_STEERING =
      Set.of(
          "agent_catalog_run_lockfile",
          "agent_disabled_lockfile",
          "ca_name",
          "ca_port",
          "ca_server",
          "certname",
          "deviceconfig",
          "dns_alt_names",
          "factpath",
          "key_type",
          "keylength",
          "log_level",
          "masterport",
          "module_working_dir",
          "named_curve",
          "node_name_value",
          "path",
          "report_port",
          "report_server",
          "reporturl",
          "route_file",
          "server",
          "server_list",
          "serverport",
          "ssl_lockfile",
          "vendormoduledir");

  private final PuppetSettings puppet;
  private final Environments environments;
  private final Classifier classifier;
  private final Interpreters interpreters;
  private final Programs programs;
  private final OtherNodes otherNodes;
  private final HieraAnswers hiera;
  private final ObjectNode facts;
  private final String runtime;
  private final String allSettings;
  private final LoadingCache<CodeSnapshot, String> snapshotIds =
      Caffeine.newBuilder()
          .weakKeys()
          .executor(Runnable::run)
          .build(snapshot -> UUID.randomUUID().toString());

  public ThisServer(
      PuppetSettings puppet,
      Environments environments,
      Classifier classifier,
      Interpreters interpreters,
      Programs programs,
      HieraAnswers hiera,
      OtherNodes otherNodes) {
    this.classifier = classifier;
    this.puppet = puppet;
    this.environments = environments;
    this.interpreters = interpreters;
    this.programs = programs;
    this.otherNodes = otherNodes;
    this.hiera = hiera;
    facts = Json.MAPPER.valueToTree(puppet.serverFacts());
    allSettings = digestOfSettings(name -> true);
    runtime =
        Fingerprint.of(
            interpreters.tracerVersion(),
            puppet.runtime(),
            new TreeMap<>(puppet.termini()).toString(),
            new TreeMap<>(puppet.oidNames()).toString(),
            digestOfSettings(this::steers));
  }

  private boolean steers(String setting) {
    return setting.matches("hiera_config|trusted_external_command")
        || !(NOT_STEERING.contains(setting) || puppet.pathSettings().contains(setting));
  }

  private String digestOfSettings(Predicate<String> counts) {
    Fingerprint digest = new Fingerprint();
    puppet.values().keySet().stream()
        .filter(counts)
        .sorted()
        .forEach(name -> digest.add(name).add(puppet.get(name)));
    return digest.finish();
  }

  /** Why no catalog can be served from the cache here. */
  Optional<String> whyIdle() {
    // A hit would skip what these do, such as telling PuppetDB.
    if (!puppet.storesFactsInFiles() || !puppet.hasStock("catalog", "compiler")) {
      return Optional.of("facts or catalogs go to a terminus that Flyloft does not replace");
    }
    return whyUntraced();
  }

  /** Why a trace would lack some of a compile's inputs, so that not even observing makes sense. */
  Optional<String> whyUntraced() {
    if (!puppet.terminus("catalog").equals("compiler")) {
      return Optional.of("catalogs come from a terminus other than the compiler");
    }
    if (!puppet.hasStock("node", "plain") && !puppet.hasStock("node", "exec")) {
      return Optional.of("nodes come from a terminus other than plain or exec");
    }
    if (!puppet.get("data_binding_terminus").matches("hiera|none|")) {
      return Optional.of("data_binding_terminus is not hiera");
    }
    return interpreters.whyUntraceable();
  }

  PuppetSettings puppet() {
    return puppet;
  }

  Environments environments() {
    return environments;
  }

  Interpreters interpreters() {
    return interpreters;
  }

  Classifier classifier() {
    return classifier;
  }

  Programs programs() {
    return programs;
  }

  OtherNodes otherNodes() {
    return otherNodes;
  }

  HieraAnswers hiera() {
    return hiera;
  }

  ObjectNode facts() {
    return facts;
  }

  String runtime() {
    return runtime;
  }

  String allSettings() {
    return allSettings;
  }

  /** Differs after any change to the environment's files, and between servers. */
  String idOf(CodeSnapshot snapshot) {
    return snapshotIds.get(snapshot);
  }
}
