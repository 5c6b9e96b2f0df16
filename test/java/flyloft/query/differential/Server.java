package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** PuppetDB or Flyloft, holding the site. */
interface Server {
  record Reply(int status, String total, String body) {
    Answer toAnswer(Question question, Map<String, String> hashNames) {
      String named = body;
      for (var hash : hashNames.entrySet()) {
        named = named.replace(hash.getKey(), hash.getValue());
      }
      return Answer.of(question, status, total, named);
    }
  }

  Reply ask(Question question);

  /** The hashes of catalogs and factsets are opaque, so each is compared by whose it is. */
  default Map<String, String> hashNames(Site site) {
    Map<String, String> names = new HashMap<>();
    for (String entity : List.of("catalogs", "factsets")) {
      String line = "/%s [\"extract\",[\"certname\",\"hash\"],[\"=\",\"node_state\",\"any\"]]";
      Reply reply = ask(Question.parse(line.formatted(entity), site));
      if (reply.status == 200) {
        for (JsonNode row : Json.read(reply.body.getBytes(UTF_8))) {
          if (row.path("hash").asText().matches("[0-9a-f]{40}")) {
            names.put(row.get("hash").asText(), entity + " of " + row.get("certname").asText());
          }
        }
      }
    }
    return names;
  }
}
