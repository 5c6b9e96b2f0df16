package flyloft.endpoints;

import static flyloft.access.Permission.GROUPS_READ;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.catalog.LastLevels;
import flyloft.classify.Classification;
import flyloft.classify.Classifying;
import flyloft.classify.Content;
import flyloft.classify.Place;
import flyloft.hiera.lookup.Variables;
import flyloft.http.Problem;
import flyloft.inventory.Facts;
import flyloft.nodes.Node;
import flyloft.rules.Subject;
import flyloft.secrets.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a node's next compile would start from, for {@code hiera explain}. */
final class ExplainedNode {
  private final Facts facts;
  private final ObjectNode trusted;
  private final Map<String, String> lastCompile;
  private final Content content;
  private final ObjectNode variables;
  private final List<String> notes = new ArrayList<>();

  ExplainedNode(Services services, Caller caller, Node node) {
    String name = node.name();
    facts =
        services
            .inventory()
            .findFacts(name)
            .orElseThrow(() -> Problem.notFound("The node '" + name + "' has sent no facts"));
    lastCompile = LastLevels.variables(services.database(), services.keyring(), name);
    Classifying classifying = services.classifier().forRequest();
    classifying.useLastEncAnswers();
    trusted = classifying.refreshed(facts.trusted());
    Classification given = Classification.NOTHING;
    try {
      given = classifying.of(new Subject(name, facts.values(), trusted)).orElse(given);
    } catch (Problem conflict) {
      if (conflict.retryAfter().isPresent()) {
        throw conflict;
      }
      notes.add("The node's groups conflict, and are left out here; see 'group explain'");
    }
    content = given.content().map((place, value) -> Redactor.NONE.data(value));
    variables = content.variables().deepCopy();
    if (!variables.isEmpty() && !caller.has(GROUPS_READ)) {
      variables.removeAll();
      notes.add("The node's groups or ENC set variables, which count here only with groups:read");
    }
    Optional.ofNullable(given.environment())
        .or(() -> Optional.ofNullable(node.environment()))
        .ifPresent(environment -> variables.put("environment", environment));
  }

  /** {@code chosen} win over the rest. */
  Variables variables(ObjectNode chosen) {
    ObjectNode all = variables.deepCopy().setAll(chosen);
    return new Variables(facts.values(), trusted, all, lastCompile);
  }

  /** How the node's groups bear on this key, which may be dotted. */
  List<String> notes(String key) {
    List<String> all = new ArrayList<>(notes);
    for (Place place : content.places().keySet()) {
      if (!place.owner().isEmpty()
          && (key + ".").startsWith(place.owner() + "::" + place.name() + ".")) {
        all.add("The node is given the " + place + ", which comes first; see 'group explain'");
      }
    }
    return all;
  }
}
