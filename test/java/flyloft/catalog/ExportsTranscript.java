package flyloft.catalog;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server stores and collects for one manifest, a line for each resource and edge. */
final class ExportsTranscript {
  static final Path RECORDED = Path.of("test/resources/flyloft/exports/stock.txt");
  private static final Path SITE = RECORDED.resolveSibling("site.pp");
  private static final Pattern FILTER_CASE = Pattern.compile("(?m)^    '([^']+)': \\{");

  private final Sandbox sandbox;
  private final Caller puppetDb;
  private final List<String> lines = new ArrayList<>();

  private ExportsTranscript(Sandbox sandbox) {
    this.sandbox = sandbox;
    puppetDb = sandbox.admin().at(URI.create(sandbox.env("PDB_URL")));
  }

  static List<String> of(Sandbox sandbox) throws IOException {
    String site = Files.readString(SITE);
    sandbox.writeCode("sample_one", "manifests/site.pp", site);
    sandbox.writeCode("sample_two", "manifests/site.pp", site);
    ExportsTranscript transcript = new ExportsTranscript(sandbox);
    transcript.store("sample-a", "sample_one");
    transcript.store("sample-b", "sample_two");
    transcript.store("sample-shapes", "sample_one");
    transcript.store("sample-collector", "sample_one");
    FILTER_CASE.matcher(site).results().forEach(found -> transcript.filter(found.group(1)));
    return transcript.lines;
  }

  private void store(String host, String environment) {
    String node = host + ".example.test";
    String uuid = ask(node, environment, "").orThrow().json().path("catalog_uuid").asText();
    String path = "/pdb/query/v4/catalogs/" + node;
    JsonNode stored =
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () -> puppetDb.get(path).json(),
                found -> found.path("catalog_uuid").asText().equals(uuid));
    add(host + " resource", stored.at("/resources/data").valueStream().map(this::withoutNoise));
    add(host + " edge", stored.at("/edges/data").valueStream());
    add(
        host + " trusted",
        puppetDb.get("/pdb/query/v4/nodes/" + node + "/facts/trusted").json().valueStream());
  }

  private JsonNode withoutNoise(JsonNode stored) {
    ObjectNode resource = (ObjectNode) stored;
    resource.put(
        "tags",
        resource.path("tags").valueStream().map(JsonNode::asText).sorted().toList().toString());
    // The hash would cover the object id that a stock server puts in place of a Sensitive.
    return resource.path("title").asText().equals("rich") ? resource.without("resource") : resource;
  }

  private void filter(String sample) {
    Reply reply = ask("sample-filter.example.test", "sample_one", sample);
    String outcome =
        reply.status() == 200
            ? reply
                .json()
                .path("resources")
                .valueStream()
                .filter(resource -> resource.path("type").asText().equals("Sample::Member"))
                .map(resource -> resource.path("title").asText())
                .sorted()
                .toList()
                .toString()
            : reply.status() + " " + reply.json().path("message").asText();
    lines.add(portable("filter " + sample + ": " + outcome));
  }

  private Reply ask(String node, String environment, String sample) {
    ObjectNode facts = AgentCalls.facts(node).put("sample", sample);
    return sandbox.node(node).send(AgentCalls.catalog(node, facts, environment, UUID.randomUUID()));
  }

  private void add(String label, Stream<JsonNode> rows) {
    rows.map(row -> portable(label + " " + withSortedKeys(row))).sorted().forEach(lines::add);
  }

  private String portable(String line) {
    return line.replace(sandbox.directory().toString(), "")
        .replaceAll("(value redacted]):\\d+>", "$1>");
  }

  private static JsonNode withSortedKeys(JsonNode value) {
    if (value.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(value.valueStream().map(ExportsTranscript::withSortedKeys).toList());
    }
    ObjectNode sorted = Json.MAPPER.createObjectNode();
    value
        .propertyStream()
        .map(field -> field.getKey())
        .sorted()
        .forEach(key -> sorted.set(key, withSortedKeys(value.get(key))));
    return value.isObject() ? sorted : value;
  }
}
