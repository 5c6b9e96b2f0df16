package flyloft.hiera.lookup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Classification;
import flyloft.classify.Classifier;
import flyloft.hiera.Snapshot;
import flyloft.http.Client;
import flyloft.http.Failures;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Facts;
import flyloft.inventory.Submissions;
import flyloft.rules.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Serves a {@link Session} to {@code puppet lookup}, which runs outside the JVM. It gives away real
 * values, so it answers only a server's own certificate, whose holder has the encryption key too.
 */
public record LookupRoute(
    Supplier<Snapshot> snapshots,
    Predicate<String> isServer,
    Function<String, Optional<Facts>> inventory,
    Classifier classifier) {
  private static final int MAX_BODY = 16 << 20;

  public Response handle(Request request) {
    return Failures.guard(request, Failures::asText, () -> answer(request));
  }

  private Response answer(Request request) {
    Client client = request.client();
    if (!client.authenticated() || !isServer.test(client.name())) {
      throw new Problem(403, "This needs the certificate of one of Flyloft's servers");
    }
    if (!request.method().equals("POST")) {
      throw new Problem(405, "Use POST");
    }
    JsonNode asked = Json.readSecret(request.readBody(MAX_BODY, "fixed"), "The question");
    String question = asked.path("question").asText();
    if (question.equals("facts")) {
      return Response.json(200, facts(asked.path("key").asText()));
    }
    if (question.equals("node")) {
      return Response.text(200, node(asked));
    }
    Snapshot snapshot = snapshots.get();
    Session session = new Session(snapshot);
    if (question.equals("expressions")) {
      return Response.json(
          200, Map.of("version", snapshot.version(), "expressions", session.expressions()));
    }
    if (asked.path("version").asLong() != snapshot.version()) {
      throw new Problem(409, "Hiera's data changed during the lookup; run it again");
    }
    return Response.text(200, inSession(session, question, asked));
  }

  private static String inSession(Session session, String question, JsonNode asked) {
    List<String> texts = new ArrayList<>();
    asked.path("scope").forEach(text -> texts.add(text.asText()));
    int scope = session.scope(texts);
    String key = asked.path("key").asText();
    String merge = asked.path("merge").asText();
    return switch (question) {
      case "answer" -> Objects.toString(session.answer(scope, key, merge), "");
      case "options" -> Objects.toString(session.options(scope, key), "");
      case "steps" -> session.steps(scope, key, merge);
      case "check" -> {
        session.check(scope, key, merge, asked.path("value").asText());
        yield "";
      }
      default -> throw Problem.invalid("There is no question '%.100s'".formatted(question));
    };
  }

  /** JSON's null if Puppet is to find the node. */
  private String node(JsonNode asked) {
    String certname = Submissions.certname(asked.path("key").asText());
    ObjectNode facts = Json.MAPPER.createObjectNode();
    asked.path("facts").forEachEntry(facts::set);
    ObjectNode trusted =
        facts.remove("trusted") instanceof ObjectNode given
            ? given
            : facts.objectNode().put("certname", certname);
    return classifier
        .forRequest()
        .of(new Subject(certname, facts, trusted))
        .map(Classification::json)
        .orElse("null");
  }

  // Puppet takes $trusted from the fact of that name, as PuppetDB gives it.
  private JsonNode facts(String certname) {
    ObjectNode values = Json.MAPPER.createObjectNode();
    inventory
        .apply(certname)
        .ifPresent(
            facts ->
                values
                    .<ObjectNode>setAll(facts.values())
                    .set("trusted", classifier.forRequest().refreshed(facts.trusted())));
    return values;
  }
}
