package flyloft.inventory;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the report that an agent sends into the one that PuppetDB's processor would send. */
final class AgentReport {
  private static final String WHAT = "The report";
  private static final String STATUSES = "resource_statuses";
  private static final List<String> AS_THEY_ARE =
      List.of(
          "puppet_version",
          "report_format",
          "status",
          "noop",
          "noop_pending",
          "corrective_change",
          "code_id",
          "cached_catalog_status",
          "logs");

  private AgentReport() {}

  /** {@code environment} is for a report that names none, as when a run fails early. */
  static Report parse(
      byte[] json, String certname, String environment, String producer, Instant now) {
    ObjectNode skimmed;
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      skimmed = skim(parser, json);
    } catch (IOException e) {
      throw Json.malformed(WHAT, e);
    }
    Wire sent = Wire.of(skimmed, WHAT);
    List<Wire> statuses = sent.objects(STATUSES);
    Submissions.requireOwn(skimmed, "host", certname, "A report");
    Instant start =
        Submissions.time(skimmed.path("time"))
            .orElseThrow(() -> sent.wrong("time", "an ISO 8601 time"));

    ObjectNode wire = skimmed.objectNode().<ObjectNode>setAll(skimmed).retain(AS_THEY_ARE);
    wire.put("certname", certname)
        .put("producer", producer)
        .put("environment", sent.has("environment") ? sent.text("environment") : environment)
        .put("configuration_version", RubyText.of(skimmed.path("configuration_version")))
        .put("job_id", sent.has("job_id") ? RubyText.of(skimmed.path("job_id")) : null)
        .put("start_time", start.toString());
    for (String id : List.of("transaction_uuid", "catalog_uuid")) {
      wire.put(id, Objects.toString(Wire.toUuid(skimmed.path(id).textValue()), null));
    }
    double seconds = addMetrics(sent.object("metrics"), wire.putArray("metrics"));
    wire.put("end_time", start.plusNanos(Math.round(seconds * 1e9)).toString());
    ArrayNode resources = wire.putArray("resources");
    statuses.forEach(status -> resources.add(resource(status)));
    return Report.from(Wire.of(wire, WHAT), CommandType.STORE_REPORT.version(), now);
  }

  /** The report, with its statuses as a list of only those in which something happened. */
  private static ObjectNode skim(JsonParser parser, byte[] json) throws IOException {
    expect(parser, parser.nextToken(), "it must be an object");
    if (parser.currentLocation().getByteOffset() < 0) {
      throw new JsonParseException(parser, "it must be in UTF-8");
    }
    ObjectNode report = Json.MAPPER.createObjectNode();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      if (name.equals(STATUSES)) {
        expect(parser, parser.nextToken(), STATUSES + " must be an object");
        ArrayNode eventful = report.putArray(STATUSES);
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          expect(parser, parser.nextToken(), "each of " + STATUSES + " must be an object");
          int start = (int) parser.currentTokenLocation().getByteOffset();
          if (skipStatus(parser)) {
            int end = (int) parser.currentLocation().getByteOffset();
            eventful.add(Wire.tree(new Span(start, end).in(json), WHAT));
          }
        }
      } else {
        report.set(name, Wire.tree(Span.ofNextValue(parser).in(json), WHAT));
      }
    }
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "something follows its end");
    }
    return report;
  }

  /** Whether the resource has events or was skipped. */
  private static boolean skipStatus(JsonParser parser) throws IOException {
    boolean eventful = false;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      JsonToken value = parser.nextToken();
      if (value == JsonToken.START_ARRAY && field.equals("events")) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          eventful = true;
          parser.skipChildren();
        }
      } else {
        eventful |= value == JsonToken.VALUE_TRUE && field.equals("skipped");
        parser.skipChildren();
      }
    }
    return eventful;
  }

  private static void expect(JsonParser parser, @Nullable JsonToken found, String rule)
      throws JsonParseException {
    if (found != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, rule);
    }
  }

  /** Returns the run's length in seconds. */
  private static double addMetrics(Wire metrics, ArrayNode flat) {
    double total = 0;
    for (var category : metrics.json().properties()) {
      for (JsonNode metric : metrics.object(category.getKey()).array("values")) {
        String name = metric.path(0).asText();
        flat.addObject()
            .put("category", category.getKey())
            .put("name", name)
            .set("value", metric.get(2));
        if (category.getKey().equals("time") && name.equals("total")) {
          total = metric.path(2).asDouble();
        }
      }
    }
    return total;
  }

  private static ObjectNode resource(Wire status) {
    ObjectNode resource = status.json();
    resource.put("skipped", resource.path("skipped").asBoolean());
    resource.put("resource_title", RubyText.of(resource.path("title")));
    resource.set("timestamp", resource.get("time"));
    for (Wire sent : status.objects("events")) {
      ObjectNode event = sent.json();
      event.put("old_value", RubyText.of(event.path("previous_value")));
      event.put("new_value", RubyText.of(event.path("desired_value")));
      event.set("timestamp", event.get("time"));
    }
    return resource;
  }
}
