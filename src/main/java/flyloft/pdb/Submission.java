package flyloft.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.inventory.Command;
import flyloft.inventory.CommandType;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A command in either of its two forms: with URL parameters, or all in one JSON object. */
record Submission(Map<String, String> parameters, byte[] payload) {
  private static final String WAIT = "secondsToWaitForCompletion";

  // The checksum is ignored, as by PuppetDB, and the timestamp that counts is the payload's.
  private static final Set<String> KNOWN =
      Set.of("command", "version", "certname", "producer-timestamp", "checksum", WAIT);

  Submission {
    Routing.refuseUnknown(parameters.keySet(), KNOWN);
  }

  static Submission of(Params params, byte[] body) {
    Map<String, String> parameters = new HashMap<>();
    for (String name : params.names()) {
      if (params.isRepeated(name)) {
        throw Problem.invalid("The parameter '" + name + "' is given more than once");
      }
      parameters.put(name, params.text(name).orElseThrow());
    }
    if (!parameters.containsKey("command")) {
      return unwrap(parameters, body);
    }
    Submission submission = new Submission(parameters, body);
    submission.require("certname");
    return submission;
  }

  private static Submission unwrap(Map<String, String> parameters, byte[] sent) {
    // As in a payload on its own, invalid UTF-8 becomes U+FFFD.
    byte[] body = new String(sent, UTF_8).getBytes(UTF_8);
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      try {
        return new Submission(parameters, cutPayload(parser, body, parameters));
      } catch (IOException e) {
        String place = parser.getParsingContext().pathAsPointer().toString();
        throw Json.malformed(
            place.isEmpty() ? "The command" : "The command, at %.200s,".formatted(place), e);
      }
    } catch (IOException e) {
      throw Json.malformed("The command", e);
    }
  }

  // As bytes, so that both forms are parsed alike. The other fields become parameters.
  private static byte[] cutPayload(JsonParser parser, byte[] body, Map<String, String> parameters)
      throws IOException {
    byte[] payload = null;
    boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
    while (isObject && parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      JsonToken value = parser.nextToken();
      int start = (int) parser.currentTokenLocation().getByteOffset();
      parser.skipChildren();
      if (!name.equals("payload")) {
        if (value != JsonToken.VALUE_NULL) {
          parameters.put(name, parser.getValueAsString(""));
        }
      } else if (value == JsonToken.START_OBJECT && start >= 0) {
        payload = Arrays.copyOfRange(body, start, (int) parser.currentLocation().getByteOffset());
      }
    }
    if (payload == null || parser.nextToken() != null) {
      throw Problem.invalid(
          "Give command, version and certname as URL parameters, or send one JSON object with"
              + " command, version and an object as its payload");
    }
    return payload;
  }

  Command parse(Instant now) {
    CommandType type = CommandType.named(require("command"));
    String version = require("version");
    if (!version.matches("\\d{1,9}")) {
      throw Problem.invalid("The version must be a whole number, not '" + version + "'");
    }
    Command command = type.parse(Integer.parseInt(version), payload, now);
    String named = parameters.getOrDefault("certname", command.certname());
    if (!named.equals(command.certname())) {
      throw Problem.invalid(
          "The certname parameter is '%s', but the payload is for '%s'"
              .formatted(named, command.certname()));
    }
    return command;
  }

  /** Whether the client wants to be told that the command has been carried out. */
  boolean awaitsCompletion() {
    String seconds = parameters.getOrDefault(WAIT, "0");
    try {
      return Double.parseDouble(seconds) > 0;
    } catch (NumberFormatException e) {
      throw Problem.invalid(WAIT + " must be a number, not '" + seconds + "'");
    }
  }

  private String require(String name) {
    String value = parameters.getOrDefault(name, "");
    if (value.isBlank()) {
      throw Problem.invalid("The command lacks its parameter '" + name + "'");
    }
    return value;
  }
}
