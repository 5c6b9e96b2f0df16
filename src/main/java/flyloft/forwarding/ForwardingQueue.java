package flyloft.forwarding;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.db.Database;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.inventory.Catalog;
import flyloft.inventory.Command;
import flyloft.inventory.Factset;
import flyloft.inventory.Outbox;
import flyloft.secrets.Redactor;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Queues and sends nothing, so a command line can use it too. */
public final class ForwardingQueue implements Outbox {
  private final List<String> destinations;

  public ForwardingQueue(List<String> destinations) {
    // Sorted, so that all servers lock the rows in one order.
    this.destinations = destinations.stream().sorted().toList();
  }

  boolean isOn() {
    return !destinations.isEmpty();
  }

  @Override
  public boolean takes(Command command) {
    return isOn();
  }

  /** Facts and catalogs are only noted: the agent never waits for them to be written out. */
  @Override
  public void add(Handle tx, Command command, Redactor redactor) {
    boolean stored = command instanceof Factset || command instanceof Catalog;
    QueueStore.add(
        tx,
        destinations,
        command.certname(),
        command.type().label().replace(' ', '_'),
        command.producedAt(),
        stored ? null : Gzip.compress(Json.write(redactor.record(command.payload()))));
  }

  @Override
  public int scrub(Database database, Redactor redactor, boolean writes) {
    int found = 0;
    for (String destination : database.query(QueueStore::counts).keySet()) {
      for (long id : database.query(db -> QueueStore.withPayloads(db, destination))) {
        found += database.query(db -> scrub(db, destination, id, redactor, writes)) ? 1 : 0;
      }
    }
    return found;
  }

  private static boolean scrub(
      Handle db, String destination, long id, Redactor redactor, boolean writes) {
    Optional<JsonNode> copy =
        QueueStore.payload(db, destination, id)
            .map(payload -> Json.read(Gzip.expand(payload)))
            .flatMap(sent -> Optional.of(redactor.record(sent)).filter(it -> !it.equals(sent)));
    if (writes && copy.isPresent()) {
      QueueStore.replacePayload(db, destination, id, Gzip.compress(Json.write(copy.get())));
    }
    return copy.isPresent();
  }
}
