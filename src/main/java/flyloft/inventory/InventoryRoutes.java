package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.code.Environments;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.Protocol;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.Stock;
import flyloft.secrets.Redactor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The node, facts and report routes. */
public record InventoryRoutes(
    InventorySettings settings,
    PuppetSettings puppet,
    Environments environments,
    Inventory inventory,
    Function<List<String>, Optional<String>> programs,
    AlreadyStored alreadyStored,
    ProcessorQueue processors,
    List<String> processorsInJava,
    UnaryOperator<ObjectNode> withExternalData) {

  private static final String JSON = "application/json";
  private static final Set<String> KNOWN_PARAMS =
      Set.of("environment", "configured_environment", "transaction_uuid");

  public void register(AgentRouter router) {
    router.add("PUT", "facts", this::facts);
    router.add("PUT", "report", this::report);
  }

  /** The answer for a node that nothing classifies. */
  public Response node(Request request, String key, Stock stock) {
    Optional<String> reason = reasonToPassOn(request);
    if (reason.isPresent() || !puppet.hasStock("node", "plain") || !puppet.storesFactsInFiles()) {
      return stock.passOn(reason.orElse("terminus"));
    }
    String certname = Submissions.certname(key);
    ObjectNode node = Json.MAPPER.createObjectNode();
    node.put("name", certname).put("environment", environment(request));
    inventory
        .findFacts(certname)
        .map(facts -> facts.values().<ObjectNode>without("environment"))
        .filter(parameters -> !parameters.isEmpty())
        .ifPresent(parameters -> node.set("parameters", parameters));
    return Response.json(200, node);
  }

  private Response facts(Request request, String key, Stock stock) {
    byte[] body = request.readBody(settings.maxFactsSize(), InventorySettings.MAX_FACTS_SIZE);
    Optional<String> reason = reasonToPassOn(request);
    if (reason.isPresent()) {
      return stock.passOn(reason.get(), body);
    }
    String certname = Submissions.certname(key);
    Optional<ObjectNode> trusted =
        new TrustedFacts(puppet, programs).of(request.client()).map(withExternalData);
    if (trusted.isEmpty()) {
      return stock.passOn("command", body);
    }
    Facts facts = Facts.parse(body, certname, trusted.get(), inventory.now());
    inventory.submit(facts.toCommand(environment(request), producer()));
    return puppet.storesFactsInFiles()
        ? Response.json(200, Json.MAPPER.nullNode())
        : alreadyStored.during(Optional.of(facts), () -> stock.passOn("terminus", body));
  }

  private Response report(Request request, String key, Stock stock) {
    byte[] body = request.readBody(settings.maxReportSize(), "flyloft.inventory.max-report-size");
    Optional<String> reason = reasonToPassOn(request);
    if (reason.isPresent()) {
      return stock.passOn(reason.get(), body);
    }
    String certname = Submissions.certname(key);
    inventory.submitReport(body, certname, environment(request), producer());
    if (!puppet.hasStock("report", "processor")) {
      return alreadyStored.during(Optional.empty(), () -> stock.passOn("terminus", body));
    }
    List<String> names = puppet.reportProcessors();
    if (!processorsInJava.containsAll(names)) {
      byte[] packed = Gzip.compress(body);
      processors.submit(certname, () -> process(packed, stock));
    }
    return Response.json(200, names);
  }

  private void process(byte[] packed, Stock stock) {
    Redactor redactor = inventory.secrets().lastKnown().redactor();
    byte[] redacted = Json.write(redactor.record(Json.read(Gzip.expand(packed))));
    Response answer =
        alreadyStored.during(Optional.empty(), () -> stock.passOn("report-processor", redacted));
    if (answer.status() != 200) {
      throw new IllegalStateException("Puppet answered " + answer.status());
    }
  }

  // Puppet then gives its own answer, which for most of these is a refusal.
  public Optional<String> reasonToPassOn(Request request) {
    Params params = request.params();
    if (!KNOWN_PARAMS.containsAll(params.names())) {
      return Optional.of("parameter");
    }
    if (Protocol.environment(params).filter(environments::exists).isEmpty()) {
      return Optional.of("environment");
    }
    boolean sendsJson = request.method().equals("GET") || request.mediaType().equals(JSON);
    if (sendsJson && !request.header("content-encoding").isEmpty()) {
      throw Problem.invalid("The body must be plain JSON, without a Content-Encoding");
    }
    // Puppet answers a write in JSON when no format is asked for, but refuses a read.
    String wanted = Protocol.preferredType(request);
    boolean takesJson =
        wanted.equals(JSON)
            || wanted.equals("*/*")
            || (wanted.isEmpty() && request.method().equals("PUT"));
    return sendsJson && takesJson ? Optional.empty() : Optional.of("format");
  }

  private String producer() {
    return puppet.get("node_name_value");
  }

  private static String environment(Request request) {
    return Protocol.environment(request.params()).orElseThrow();
  }
}
