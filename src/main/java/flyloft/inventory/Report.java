package flyloft.inventory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;

/**
 * A report in three parts, so that runs in which the same happened share the large one.
 *
 * @param header all but {@code resource_statuses}
 * @param statuses {@code resource_statuses}, with null for each time
 * @param timings those times, in order, as a JSON array
 */
record Report(ObjectNode header, byte[] statuses, byte[] timings, Instant startedAt) {
  private static final String STATUSES = "resource_statuses";
  private static final byte[] NULL = "null".getBytes(US_ASCII);

  static Report parse(byte[] json, String certname) {
    Splitter splitter = new Splitter(json);
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      splitter.split(parser);
    } catch (IOException e) {
      throw Json.malformed("The report", e);
    }
    JsonNode header = Json.readSent(splitter.header.toByteArray(), "The report");
    Submissions.requireOwn(header, "host", certname, "A report");
    Instant startedAt =
        Submissions.time(header.path("time"))
            .orElseThrow(() -> Problem.invalid("A report's 'time' must be an ISO 8601 time"));
    if (!header.path("logs").isArray() || !header.path("metrics").isObject()) {
      throw Problem.invalid("A report must have a list of 'logs' and an object of 'metrics'");
    }
    ((ObjectNode) header).remove(STATUSES);
    return new Report(
        (ObjectNode) header,
        splitter.statuses.toByteArray(),
        splitter.timings.toByteArray(),
        startedAt);
  }

  /** A repeated key is refused, as the timings could not be put back. */
  JsonNode statusesTree() {
    try {
      return Json.MAPPER
          .reader(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .readTree(statuses);
    } catch (IOException e) {
      throw Json.malformed("The report", e);
    }
  }

  /** The report as it was sent, from its stored parts. */
  static ObjectNode join(ObjectNode header, JsonNode statuses, JsonNode timings) {
    Iterator<JsonNode> times = timings.iterator();
    statuses.forEach(status -> restoreTimes(status, times));
    return header.set(STATUSES, statuses);
  }

  private static void restoreTimes(JsonNode holder, Iterator<JsonNode> times) {
    if (holder instanceof ObjectNode object) {
      for (var field : List.copyOf(object.properties())) {
        if (isTime(field.getKey())) {
          object.set(field.getKey(), times.next());
        } else if (field.getKey().equals("events")) {
          field.getValue().forEach(event -> restoreTimes(event, times));
        }
      }
    }
  }

  private static boolean isTime(String field) {
    return field.equals("time") || field.equals("evaluation_time");
  }

  /** One pass over the text, which decodes nothing but field names. */
  private static final class Splitter {
    private final byte[] json;
    private final ByteArrayOutputStream header = new ByteArrayOutputStream();
    private final ByteArrayOutputStream statuses;
    private final ByteArrayOutputStream timings = new ByteArrayOutputStream();
    private int copiedTo;

    Splitter(byte[] json) {
      this.json = json;
      statuses = new ByteArrayOutputStream(json.length);
    }

    void split(JsonParser parser) throws IOException {
      expect(parser, parser.nextToken(), JsonToken.START_OBJECT, "it must be an object");
      if (parser.currentLocation().getByteOffset() < 0) {
        throw new JsonParseException(parser, "it must be in UTF-8");
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        if (parser.currentName().equals(STATUSES) && statuses.size() == 0) {
          splitStatuses(parser);
        } else {
          parser.nextToken();
          parser.skipChildren();
        }
      }
      if (statuses.size() == 0) {
        throw Problem.invalid("A report must have an object of '" + STATUSES + "'");
      }
      header.write(json, copiedTo, json.length - copiedTo);
    }

    private void splitStatuses(JsonParser parser) throws IOException {
      expect(parser, parser.nextToken(), JsonToken.START_OBJECT, STATUSES + " must be an object");
      copiedTo = (int) parser.currentTokenLocation().getByteOffset();
      header.write(json, 0, copiedTo);
      header.writeBytes(NULL);
      timings.write('[');
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        cutTimes(parser, parser.nextToken());
      }
      timings.write(']');
      copyStatusesTo((int) parser.currentLocation().getByteOffset());
    }

    private void cutTimes(JsonParser parser, JsonToken first) throws IOException {
      expect(parser, first, JsonToken.START_OBJECT, "each status and event must be an object");
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String field = parser.currentName();
        if (isTime(field)) {
          cut(Span.ofNextValue(parser));
        } else if (field.equals("events")) {
          expect(parser, parser.nextToken(), JsonToken.START_ARRAY, "events must be a list");
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            cutTimes(parser, parser.currentToken());
          }
        } else {
          parser.nextToken();
          parser.skipChildren();
        }
      }
    }

    private void cut(Span time) {
      copyStatusesTo(time.start());
      statuses.writeBytes(NULL);
      if (timings.size() > 1) {
        timings.write(',');
      }
      timings.write(json, time.start(), time.end() - time.start());
      copiedTo = time.end();
    }

    private void copyStatusesTo(int end) {
      statuses.write(json, copiedTo, end - copiedTo);
      copiedTo = end;
    }

    private static void expect(JsonParser parser, JsonToken found, JsonToken wanted, String rule)
        throws JsonParseException {
      if (found != wanted) {
        throw new JsonParseException(parser, rule);
      }
    }
  }
}
