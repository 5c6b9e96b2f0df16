package flyloft.classify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Facts;
import flyloft.inventory.InventoryRoutes;
import flyloft.inventory.Submissions;
import flyloft.inventory.TrustedFacts;
import flyloft.puppet.AgentRoute;
import flyloft.puppet.Protocol;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.Stock;
import flyloft.rules.Subject;
import flyloft.secrets.Redactor;
import java.util.Optional;

/**
 * The node request, by which an agent may learn its environment. It brings no facts, so the stored
 * ones count, and the catalog request has the last word.
 *
 * @param plain answers for a node that Flyloft does not classify
 */
public record NodeRoute(Classifier classifier, InventoryRoutes plain) implements AgentRoute {
  @Override
  public Response handle(Request request, String key, Stock stock) {
    PuppetSettings puppet = plain.puppet();
    Classifying classifying = classifier.forRequest();
    if (plain.reasonToPassOn(request).isPresent()
        || !(puppet.hasStock("node", "plain") || puppet.hasStock("node", "exec"))
        || !puppet.storesFactsInFiles()
        || classifying.isIdle()) {
      return plain.node(request, key, stock);
    }
    String certname = Submissions.certname(key);
    Optional<ObjectNode> trusted = new TrustedFacts(puppet, plain.programs()).of(request.client());
    if (trusted.isEmpty()) {
      return stock.passOn("command");
    }
    ObjectNode facts =
        plain
            .inventory()
            .findFacts(certname)
            .map(Facts::values)
            .orElseGet(Json.MAPPER::createObjectNode);
    return classifying
        .of(new Subject(certname, facts, classifying.withExternalData(trusted.get())))
        .map(found -> answer(certname, environment(found, request), found.content(), facts))
        .orElseGet(() -> plain.node(request, key, stock));
  }

  private String environment(Classification found, Request request) {
    String name =
        Optional.ofNullable(found.environment())
            .or(() -> Protocol.environment(request.params()))
            .orElseThrow();
    if (!plain.environments().exists(name)) {
      throw new Problem(
          500, "The node is classified into '" + name + "', which is no environment here");
    }
    return name;
  }

  // As from Puppet, a Sensitive value is not in this answer.
  private static Response answer(
      String certname, String environment, Content content, ObjectNode facts) {
    Content shown = content.map((place, value) -> Redactor.NONE.data(value));
    ObjectNode node = facts.objectNode().put("name", certname).put("environment", environment);
    if (!shown.classes().isEmpty()) {
      node.set("classes", shown.classes());
    }
    ObjectNode parameters = shown.variables();
    facts.forEachEntry(parameters::putIfAbsent);
    if (!parameters.<ObjectNode>without("environment").isEmpty()) {
      node.set("parameters", parameters);
    }
    return Response.json(200, node);
  }
}
