package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;

/** Hides a node and its exports, until it sends something newer. */
public record Deactivation(String certname, Instant producedAt) implements Command {
  static Deactivation from(Wire sent, Instant now) {
    return new Deactivation(sent.certname(), sent.producedAt(now));
  }

  @Override
  public CommandType type() {
    return CommandType.DEACTIVATE_NODE;
  }

  @Override
  public ObjectNode payload() {
    return Wire.payloadOf(this);
  }
}
