package flyloft.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.forwarding.QueueStore;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Something to send.
 *
 * @param subject whom or what it is about
 * @param body not yet redacted
 */
record Message(Topic topic, String subject, Instant at, JsonNode body) {
  static Message event(Topic topic, String subject, Instant at, ObjectNode data) {
    ObjectNode body =
        data.objectNode().put("type", topic.toString()).put("timestamp", at.toString());
    return new Message(topic, subject, at, body.set("data", data));
  }

  void queue(Handle tx, List<String> keys, Redactor redactor) {
    byte[] payload = Gzip.compress(Json.write(redactor.record(body)));
    QueueStore.add(tx, keys, subject, topic.toString(), at, payload);
  }
}
