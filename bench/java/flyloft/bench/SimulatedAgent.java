package flyloft.bench;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** Sends what a Puppet agent sends when its machine is already as the catalog wants it. */
final class SimulatedAgent {
  private static final String ENVIRONMENT = "environment=production";
  private static final String SINGLE =
      "links=manage&checksum_type=sha256&source_permissions=ignore&" + ENVIRONMENT;
  private static final String PLUGIN_TREE =
      "recurse=true&max_files=-1&ignore=.svn&ignore=CVS&ignore=.git&ignore=.hg&links=follow"
          + "&checksum_type=sha256&source_permissions=%s&"
          + ENVIRONMENT;
  private static final String ACCEPT = "application/json, text/pson";
  private static final String SERVED = "puppet:///";

  private final String certname;
  private final Caller caller;
  private final String version;
  private final LiveFacts facts;
  private Consumer<Reply> witness = reply -> {};

  SimulatedAgent(String certname, Caller caller, int puppet) {
    this.certname = certname;
    this.caller = caller;
    this.version = puppet == 7 ? "7.23.0" : "8.10.0";
    this.facts = new LiveFacts(certname);
  }

  /** A run after a change to a fact that the catalog depends on. */
  synchronized String upgradeAndRun() {
    facts.upgrade();
    return run();
  }

  /** A run that must be a hit. */
  void runFromCache() {
    String verdict = run();
    if (!verdict.equals("hit")) {
      throw new IllegalStateException("X-Flyloft-Cache was '" + verdict + "', not 'hit'");
    }
  }

  Caller caller() {
    return caller;
  }

  /** A run, and each of its replies. */
  synchronized List<Reply> recordRun() {
    List<Reply> replies = new ArrayList<>();
    witness = replies::add;
    run();
    witness = reply -> {};
    return replies;
  }

  /** One whole run on a new connection. Returns the catalog's {@code X-Flyloft-Cache}. */
  synchronized String run() {
    UUID transaction = UUID.randomUUID();
    try (Connection server = caller.connect()) {
      get(server, "file_metadatas/plugins?recurse=false&" + SINGLE);
      get(server, "file_metadatas/pluginfacts?" + PLUGIN_TREE.formatted("use"));
      get(server, "file_metadatas/plugins?" + PLUGIN_TREE.formatted("ignore"));

      JsonNode values = facts.next();
      Reply answer = send(server, AgentCalls.catalog(certname, values, "production", transaction));
      JsonNode catalog = answer.json();
      requireCurrent(catalog, values);

      UnchangedReport report = new UnchangedReport(catalog, checkServedFiles(server, catalog));
      String target = "/puppet/v3/report/" + certname + "?" + ENVIRONMENT;
      String body = report.toJson(transaction, version).toString();
      send(server, Call.put(target, "application/json", body).accepting(ACCEPT));
      return answer.cacheVerdict();
    }
  }

  /** A fast answer is worth nothing if it is another node's, or stale. */
  private void requireCurrent(JsonNode catalog, JsonNode values) {
    String system = values.at("/os/distro/description").asText() + ",";
    for (JsonNode resource : catalog.path("resources")) {
      if (resource.path("title").asText().equals("/etc/motd")) {
        String motd = resource.at("/parameters/content").asText();
        if (motd.startsWith(certname + " ") && motd.contains(system)) {
          return;
        }
      }
    }
    throw new IllegalStateException(certname + " got a catalog that does not show its facts");
  }

  /** Returns the paths inside recursive directories, each with the resource that declares it. */
  private Map<String, JsonNode> checkServedFiles(Connection server, JsonNode catalog) {
    Map<String, JsonNode> generated = new LinkedHashMap<>();
    for (JsonNode resource : catalog.path("resources")) {
      String source = resource.at("/parameters/source").asText();
      if (!resource.path("type").asText().equals("File") || !source.startsWith(SERVED)) {
        continue;
      }
      String path = source.substring(SERVED.length());
      if (resource.at("/parameters/recurse").asBoolean()) {
        for (JsonNode entry :
            get(server, "file_metadatas/" + path + "?recurse=true&max_files=0&" + SINGLE).json()) {
          String relative = entry.path("relative_path").asText();
          if (!relative.equals(".")) {
            generated.put(resource.path("title").asText() + "/" + relative, resource);
          }
        }
      } else {
        get(server, "file_metadata/" + path + "?" + SINGLE);
      }
    }
    return generated;
  }

  private Reply get(Connection server, String route) {
    return send(server, Call.get("/puppet/v3/" + route).accepting(ACCEPT));
  }

  private Reply send(Connection server, Call call) {
    Reply reply =
        server.send(
            call.withHeader("X-Puppet-Version", version)
                .withHeader(
                    "User-Agent", "Puppet/" + version + " Ruby/3.1.2-p20 (x86_64-linux-gnu)")
                .withHeader("Accept-Encoding", "gzip;q=1.0,deflate;q=0.6,identity;q=0.3"));
    witness.accept(reply);
    return reply.orThrow();
  }
}
