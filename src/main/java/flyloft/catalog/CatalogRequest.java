package flyloft.catalog;

import flyloft.code.Environments;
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
 * @param question a digest of all that picks a cached catalog, but for the certname
 */
record CatalogRequest(
    String certname, String environment, Facts facts, Client client, String question) {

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

  static CatalogRequest of(Request request, Params params, Facts facts, Environments environments) {
    String environment = Protocol.environment(params).orElseThrow();
    return new CatalogRequest(
        facts.certname(),
        environment,
        facts,
        request.client(),
        Fingerprint.of(
            request.client().name(),
            environment,
            // Puppet compiles in its default environment until the one asked for is there.
            Boolean.toString(environments.exists(environment)),
            request.header("accept"),
            params.all("check_environment").toString(),
            params.all("static_catalog").toString(),
            params.all("checksum_type").toString()));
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
