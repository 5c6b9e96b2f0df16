package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says whether {@code node-ttl} applies to a node. */
public record Expiration(
    String certname, Instant producedAt, boolean expires, @Nullable Actor sender)
    implements Command {
  public Expiration(String certname, Instant producedAt, boolean expires) {
    this(certname, producedAt, expires, null);
  }

  @Override
  public Command sentBy(Actor actor) {
    return new Expiration(certname, producedAt, expires, actor);
  }

  static Expiration from(Wire sent, Instant now) {
    return new Expiration(
        sent.certname(), sent.producedAt(now), sent.object("expire").flag("facts"));
  }

  @Override
  public CommandType type() {
    return CommandType.CONFIGURE_EXPIRATION;
  }

  @Override
  public ObjectNode payload() {
    ObjectNode payload = Wire.payloadOf(this);
    payload.putObject("expire").put("facts", expires);
    return payload;
  }
}
