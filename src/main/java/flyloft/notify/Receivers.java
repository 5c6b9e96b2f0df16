package flyloft.notify;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.forwarding.Destination.Outcome;
import flyloft.forwarding.Destination.Verdict;
import flyloft.forwarding.QueueStore;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The receivers as the API and the commands see them. */
public record Receivers(Database database) {
  /** By name. */
  public List<ReceiverState> list() {
    return database.query(ReceiverStore::all);
  }

  public ReceiverState get(String name) {
    return list().stream()
        .filter(receiver -> receiver.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Problem.notFound("There is no receiver '%.100s'".formatted(name)));
  }

  /** Queues an event that means nothing, to try a receiver's address and signature. */
  public void ping(Actor actor, String name) {
    if (get(name).takes().contains(Topic.REPORT.toString())) {
      throw new Problem(409, name + " takes reports, and would not understand an event");
    }
    Message ping = Message.event(Topic.PING, name, Instant.now(), Json.MAPPER.createObjectNode());
    database.inTransaction(
        tx -> {
          ping.queue(tx, List.of(Receiver.key(name)), Redactor.NONE);
          AuditStore.add(tx, actor, "receiver.ping", name);
        });
  }

  /** Drops all that waits for it, and returns how much that was. */
  public int clear(Actor actor, String name) {
    String key = Receiver.key(get(name).name());
    return database.transaction(
        tx -> {
          int dropped = QueueStore.dropAll(tx, key);
          ReceiverStore.note(tx, name, new Verdict(Outcome.DROPPED, ""), dropped);
          AuditStore.add(tx, actor, "receiver.clear", name, Map.of("dropped", dropped));
          return dropped;
        });
  }
}
