package flyloft.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Classification;
import flyloft.classify.Classifying;
import flyloft.http.Problem;
import flyloft.inventory.TrustedFacts;
import flyloft.rules.Subject;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A request's node as the classifier sees it. The input is the result and not the facts that led to
 * it, so a rule on uptime costs a compile only when the node enters or leaves the group.
 */
record Classified(
    ThisServer server, CatalogRequest request, Classifying classifying, Outputs outputs) {
  static final List<String> NODE = List.of("node");

  private static final String EXTERNAL = "external";

  Optional<Classification> classification() {
    if (classifying.isIdle()) {
      return Optional.empty();
    }
    ObjectNode trusted =
        new TrustedFacts(server.puppet(), outputs::of)
            .of(request.client())
            .orElseThrow(() -> new Problem(500, "trusted_external_command failed"));
    return classifying.of(
        new Subject(
            request.certname(), request.facts().values(), classifying.withExternalData(trusted)));
  }

  /** Whether Puppet is to compile in another environment than the one asked for. */
  boolean isElsewhere(Classification found) {
    Background background = server.interpreters().background();
    return found.environment() != null
        && !request.environment().equals(found.environment())
        && (background == null || background.forcedEnvironment() == null);
  }

  /** Without the certname if it is the node's own, so that nodes share their keys. */
  List<String> keyOfExternalData(String certname) {
    return certname.equals(request.certname()) ? List.of(EXTERNAL) : List.of(EXTERNAL, certname);
  }

  /** A conflict or a failed ENC is left to the compile, which saves the facts and says why. */
  String textOf(List<String> key) {
    if (!key.equals(NODE)) {
      return classifying.externalData(key.size() > 1 ? key.get(1) : request.certname()).toString();
    }
    try {
      return classification().map(Classification::json).orElse("");
    } catch (Problem problem) {
      if (problem.retryAfter().isPresent()) {
        throw problem;
      }
      return UUID.randomUUID().toString();
    }
  }
}
