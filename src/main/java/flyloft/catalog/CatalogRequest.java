package flyloft.catalog;

import flyloft.http.Client;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.inventory.Facts;
import flyloft.puppet.Protocol;
import java.util.Optional;
import java.util.Set;

/**
 * A request for a catalog that Java understands.
 *
 * @param facts those sent, or else the stored ones
 * @param staticOptions what shapes a static catalog
 * @param question a digest of all that picks a cached catalog, but for the certname
 */
record CatalogRequest(
    String certname,
    String environment,
    Facts facts,
    Client client,
    String format,
    String staticOptions,
    String question) {

  private static final Set<String> KNOWN_PARAMS =
      Set.of(
          "check_environment",
          "checksum_type",
          "configured_environment",
          "environment",
          "facts",
          "facts_format",
          "job_uuid",
          "static_catalog",
          "transaction_uuid");
  private static final Set<String> JSON_TYPES =
      Set.of("application/vnd.puppet.rich+json", "application/json", "*/*");

  static CatalogRequest of(Request request, Params params, Facts facts, ThisServer server) {
    String environment = Protocol.environment(params).orElseThrow();
    String format = Protocol.preferredType(request);
    // Puppet compiles in another environment if an ENC says so, or until this one is there.
    boolean exists = server.environments().exists(environment);
    boolean settled = exists && server.puppet().hasStock("node", "plain");
    return new CatalogRequest(
        facts.certname(),
        environment,
        facts,
        request.client(),
        format,
        params.all("static_catalog") + " " + params.all("checksum_type"),
        Fingerprint.of(
            request.client().name(),
            environment,
            format,
            settled ? "" : exists + " " + params.all("check_environment")));
  }

  /** Puppet falls back to the next format that the client accepts, which another may not. */
  boolean prefers(String contentType) {
    return format.equals("*/*") || contentType.startsWith(format);
  }

  static Optional<String> reasonToPassOn(Request request, Params params) {
    String factsFormat = params.text("facts_format").orElse("");
    if (params.bytes("facts").isPresent() && !factsFormat.matches("application/json|pson")) {
      throw Problem.invalid("Facts need a facts_format of application/json or pson");
    }
    if (!KNOWN_PARAMS.containsAll(params.names())
        || params.names().stream().anyMatch(params::isRepeated)) {
      return Optional.of("parameter");
    }
    if (Protocol.environment(params).isEmpty()) {
      return Optional.of("environment");
    }
    boolean jsonFacts = params.bytes("facts").isEmpty() || factsFormat.equals("application/json");
    boolean utf8 = !request.header("content-type").matches("(?i).*charset=(?!utf-8).*");
    return jsonFacts && utf8 && JSON_TYPES.contains(Protocol.preferredType(request))
        ? Optional.empty()
        : Optional.of("format");
  }
}
