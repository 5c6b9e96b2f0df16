package flyloft.forwarding;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Gzip;
import flyloft.inventory.Catalog;
import flyloft.inventory.Command;
import flyloft.inventory.Factset;
import flyloft.inventory.Outbox;
import flyloft.secrets.Redactor;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Queues and sends nothing, so a command line can use it too. */
public final class ForwardingQueue implements Outbox {
  private final List<String> destinations;
  private final Redactor redactor = new Redactor();

  public ForwardingQueue(List<String> destinations) {
    // Sorted, so that all servers lock the rows in one order.
    this.destinations = destinations.stream().sorted().toList();
  }

  @Override
  public boolean isOn() {
    return !destinations.isEmpty();
  }

  /** Facts and catalogs are only noted: the agent never waits for them to be written out. */
  @Override
  public void add(Handle tx, Command command) {
    if (isOn()) {
      boolean stored = command instanceof Factset || command instanceof Catalog;
      QueueStore.add(
          tx,
          destinations,
          command.certname(),
          command.type().label().replace(' ', '_'),
          command.producedAt(),
          stored ? null : Gzip.compress(redactor.copy(command.payload()).getBytes(UTF_8)));
    }
  }
}
