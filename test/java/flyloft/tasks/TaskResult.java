package flyloft.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a task printed on standard output, and its log. */
record TaskResult(int status, JsonNode json, String log) {
  static TaskResult of(Outcome outcome, String log) {
    assertThat(outcome.output()).as(log).matches("(?s)[\\[{].*");
    return new TaskResult(outcome.status(), Json.read(outcome.output().getBytes(UTF_8)), log);
  }

  JsonNode ok() {
    assertThat(status).as("%s", this).isZero();
    return json;
  }

  String error() {
    assertThat(status).as("%s", this).isOne();
    assertThat(json.at("/_error/kind").asText()).startsWith("flyloft/");
    return json.at("/_error/msg").asText();
  }

  /** These fields of an object, in a line. */
  static String row(JsonNode object, String... fields) {
    return Stream.of(fields)
        .map(field -> object.at("/" + field).asText("-"))
        .collect(Collectors.joining(" "));
  }

  static List<String> rows(JsonNode array, String... fields) {
    return array.valueStream().map(object -> row(object, fields)).toList();
  }
}
