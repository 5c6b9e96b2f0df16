package flyloft.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.pdb.Mbeans.Attribute;
import java.net.URLEncoder;
import java.time.Clock;
import java.util.Map;
import java.util.TreeMap;

/**
 * /metrics on the extra listeners: Jolokia's read and list, and the older v1. They show only {@link
 * Mbeans}, as the JVM's others belong to Puppet Server and to its rules.
 */
record MetricsRoutes(Mbeans mbeans, Clock clock) {
  private static final String V1 = "/metrics/v1/mbeans";
  private static final String READ = "/metrics/v2/read/";

  Response handle(Request request) {
    Routing.requireMethod(request, "GET", "HEAD");
    String path = RawPath.withoutLastSlash(Params.unescapePath(request.path()));
    if (path.startsWith(READ)) {
      return Response.json(200, read(path.substring(READ.length())));
    } else if (path.equals("/metrics/v2/list")) {
      return Response.json(200, list());
    } else if (path.equals(V1)) {
      return Response.json(200, links());
    } else if (path.startsWith(V1 + "/")) {
      return Response.json(200, readV1(path.substring(V1.length() + 1)));
    }
    throw Routing.noSuchRoute();
  }

  // None of the names holds a character that Jolokia escapes, so an escaped slash need only be
  // kept from splitting.
  private ObjectNode read(String target) {
    String[] parts = target.split("(?<!!)/", 2);
    ObjectNode answer = answer("read");
    answer.withObjectProperty("request").put("mbean", parts[0]);
    Attribute attribute = mbeans.attributes().get(parts[0]);
    if (attribute == null) {
      return missing(answer, "javax.management.InstanceNotFoundException", parts[0]);
    } else if (parts.length == 1) {
      return answer.putPOJO("value", Map.of(attribute.name(), attribute.value().get()));
    }
    answer.withObjectProperty("request").put("attribute", parts[1]);
    return parts[1].equals(attribute.name())
        ? answer.putPOJO("value", attribute.value().get())
        : missing(answer, "javax.management.AttributeNotFoundException", parts[1]);
  }

  private ObjectNode list() {
    ObjectNode answer = answer("list");
    ObjectNode domains = answer.putObject("value");
    mbeans
        .attributes()
        .forEach(
            (name, attribute) -> {
              String[] parts = name.split(":", 2);
              domains
                  .withObjectProperty(parts[0])
                  .putObject(parts[1])
                  .putObject("attr")
                  .putObject(attribute.name())
                  .put("type", Number.class.getName())
                  .put("rw", false);
            });
    return answer;
  }

  private ObjectNode answer(String type) {
    ObjectNode answer = Json.MAPPER.createObjectNode();
    answer.putObject("request").put("type", type);
    return answer.put("timestamp", clock.instant().getEpochSecond()).put("status", 200);
  }

  // Jolokia's errors travel in a 200.
  private static ObjectNode missing(ObjectNode answer, String type, String name) {
    return answer.put("status", 404).put("error_type", type).put("error", type + " : " + name);
  }

  private Map<String, String> links() {
    Map<String, String> links = new TreeMap<>();
    for (String name : mbeans.attributes().keySet()) {
      links.put(name, V1 + "/" + URLEncoder.encode(name, UTF_8));
    }
    return links;
  }

  private Map<String, Number> readV1(String name) {
    Attribute attribute = mbeans.attributes().get(name);
    if (attribute == null) {
      throw Problem.notFound("No mbean '" + name + "' found");
    }
    return Map.of(attribute.name(), attribute.value().get());
  }
}
