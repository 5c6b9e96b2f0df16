package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Hides a node and its exports, until it sends something newer. */
public record Deactivation(String certname, Instant producedAt, @Nullable Actor sender)
    implements Command {
  public Deactivation(String certname, Instant producedAt) {
    this(certname, producedAt, null);
  }

  @Override
  public Command sentBy(Actor actor) {
    return new Deactivation(certname, producedAt, actor);
  }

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
