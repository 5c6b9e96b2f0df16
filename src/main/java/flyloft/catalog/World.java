package flyloft.catalog;

import flyloft.code.CodeSnapshot;
import flyloft.code.CodeUse;
import flyloft.db.Versions;
import flyloft.files.ProcessOwner;
import flyloft.hiera.Snapshot;
import flyloft.http.Client;
import flyloft.http.Problem;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What each input holds for one request. The same code takes the digests when a catalog is stored
 * and when it is checked, so Ruby and Java need no common encoding.
 */
final class World {
  private static final String PUPPET_OIDS = "1.3.6.1.4.1.34380.1.";

  private final ThisServer server;
  private final CatalogRequest request;
  private final TopScope topScope;
  private final Versions versions;
  private final Outputs outputs;
  private final Runnable saveFacts;
  // Each is read once for a request, so its digest is that of the very answer that a compile got.
  private final Map<String, Collectable> exports = new HashMap<>();
  private final Map<String, byte[]> answers = new HashMap<>();
  private @Nullable Snapshot hiera;
  private @Nullable Classified classified;
  private @Nullable ProposedExports proposedExports;
  private @Nullable String posedEnvironment;
  private @Nullable String codeId;
  private boolean codeIdKnown;

  World(
      ThisServer server,
      CatalogRequest request,
      Versions versions,
      Outputs outputs,
      Runnable saveFacts) {
    this.versions = versions;
    this.server = server;
    this.request = request;
    this.outputs = outputs;
    this.saveFacts = saveFacts;
    topScope = new TopScope(request.facts().values(), server.facts());
  }

  Versions versions() {
    return versions;
  }

  /** Its {@code classifying()} takes proposed groups. */
  Classified classified() {
    if (classified == null) {
      classified =
          new Classified(server, request, server.classifier().forRequest(versions), outputs);
    }
    return classified;
  }

  Input observe(Input.Type type, List<List<String>> keys) {
    return new Input(type.label, keys, digest(type, keys));
  }

  /** The label of the first input that no longer holds. */
  Optional<String> firstChange(List<Input> inputs) {
    return inputs.stream().filter(input -> !holds(input)).map(Input::type).findFirst();
  }

  private boolean holds(Input input) {
    CodeUse used = input.code();
    if (used != null) {
      return code(input.keys()).filter(used::holdsIn).isPresent();
    }
    for (Input.Type type : Input.Type.values()) {
      if (type.label.equals(input.type())) {
        return digest(type, input.keys()).equals(input.digest());
      }
    }
    return false;
  }

  Optional<String> output(List<String> command) {
    return outputs.of(command);
  }

  Snapshot hiera() {
    if (hiera == null) {
      hiera = server.hiera().at(versions);
    }
    return hiera;
  }

  /** Takes the place of the saved data, for checks and compiles alike. */
  void propose(Snapshot proposed) {
    hiera = proposed;
  }

  void propose(ProposedExports proposed) {
    proposedExports = proposed;
  }

  /** A compile then has this as {@code $environment}. Its catalog must never be cached. */
  World posingAs(@Nullable String environment) {
    posedEnvironment = environment;
    return this;
  }

  @Nullable String posedEnvironment() {
    return posedEnvironment;
  }

  Collectable exports(String type) {
    return exports.computeIfAbsent(
        type, proposedExports == null ? server.otherNodes()::exports : proposedExports::ofType);
  }

  /** A compile's query sees the facts that came with its request, so a check's must too. */
  byte[] answer(String query) {
    saveFacts.run();
    return answers.computeIfAbsent(query, server.otherNodes()::answer);
  }

  private String digest(Input.Type type, List<List<String>> keys) {
    return switch (type) {
      case RUNTIME -> server.runtime();
      case CODE -> code(keys).flatMap(CodeSnapshot::digest).orElseGet(World::neverEqual);
      case CODE_METADATA -> code(keys).map(server::idOf).orElseGet(World::neverEqual);
      case INTERPRETERS -> server.interpreters().poolId();
      case DECLARATIONS -> server.interpreters().declarations().digest(keys);
      case TRUSTED -> trusted(request.client());
      case CERTIFICATE -> publicKey(request.client());
      case VARIABLES -> topScope.digest(keys);
      case SETTINGS -> each(keys, this::setting);
      case PATHS -> each(keys, key -> OutsideFiles.digest(Path.of(key.get(0))));
      case CLASSIFIER -> each(keys, classified()::textOf);
      case CODE_ID -> staticOptions(keys);
      case COMMANDS -> each(keys, command -> output(command).orElseGet(World::neverEqual));
      case HIERA -> server.hiera().digest(hiera(), keys);
      case EXPORTS -> each(keys, key -> exports(key.get(0)).digest(key.get(1), key.get(2)));
      case QUERIES -> each(keys, key -> digestOfAnswer(key.get(0)));
    };
  }

  // A query that has begun to fail is left to the compile, which says where it stands.
  private String digestOfAnswer(String query) {
    try {
      return new Fingerprint().add(answer(query)).finish();
    } catch (Problem problem) {
      if (problem.retryAfter().isPresent()) {
        throw problem;
      }
      return neverEqual();
    }
  }

  /** What {@code code-id-command} says, if there is one. */
  @Nullable String codeId() {
    if (!codeIdKnown) {
      assumeCodeId(server.programs().codeId(request.environment()));
    }
    return codeId;
  }

  void assumeCodeId(@Nullable String given) {
    codeId = given;
    codeIdKnown = true;
  }

  /** Whether a static catalog may hold a file's times, given its resource's own checksum type. */
  boolean takesTimes(String checksumType) {
    return (checksumType + request.staticOptions()).contains("time");
  }

  // Only a catalog with a code id can be static. The id itself is new for each answer.
  private String staticOptions(List<List<String>> keys) {
    String owner = keys.isEmpty() ? "" : ProcessOwner.current().toString();
    return codeId() == null ? "" : Fingerprint.of(request.staticOptions(), owner);
  }

  private static String each(List<List<String>> keys, Function<List<String>, String> value) {
    return Fingerprint.of(keys.stream().map(value).toArray(String[]::new));
  }

  private Optional<CodeSnapshot> code(List<List<String>> keys) {
    return server.environments().snapshot(keys.get(0).get(0));
  }

  private String setting(List<String> key) {
    return key.isEmpty() ? server.allSettings() : server.puppet().get(key.get(0));
  }

  // A renewed certificate has the same name and extensions, and keeps its catalog.
  static String trusted(Client client) {
    Fingerprint digest = new Fingerprint().add(client.name()).add(client.authenticated() ? 1 : 0);
    // Puppet names a client without a certificate after its address.
    digest.add(client.name().isEmpty() ? client.address() : "");
    X509Certificate certificate = client.certificate();
    if (certificate != null) {
      Set<String> oids = new TreeSet<>();
      oids.addAll(Objects.requireNonNullElse(certificate.getCriticalExtensionOIDs(), Set.of()));
      oids.addAll(Objects.requireNonNullElse(certificate.getNonCriticalExtensionOIDs(), Set.of()));
      oids.stream()
          .filter(oid -> oid.startsWith(PUPPET_OIDS))
          .forEach(oid -> digest.add(oid).add(certificate.getExtensionValue(oid)));
    }
    return digest.finish();
  }

  private static String publicKey(Client client) {
    X509Certificate certificate = client.certificate();
    return certificate == null
        ? ""
        : new Fingerprint().add(certificate.getPublicKey().getEncoded()).finish();
  }

  private static String neverEqual() {
    return UUID.randomUUID().toString();
  }
}
