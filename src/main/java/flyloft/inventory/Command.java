package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A write to the inventory, as PuppetDB's command API has it. */
public sealed interface Command
    permits Factset, Catalog, Report, Deactivation, CatalogInputs, Expiration {
  CommandType type();

  String certname();

  /** PuppetDB's {@code producer_timestamp}, in whole milliseconds. */
  Instant producedAt();

  /** The wire form in the type's current version. It is not redacted. */
  ObjectNode payload();

  /** Whom the audit trail names for it. Null for routine data, and for an entry of an import. */
  default @Nullable Actor sender() {
    return null;
  }

  /** The command with that {@link #sender}, if it is of a kind that is audited. */
  default Command sentBy(Actor actor) {
    return this;
  }
}
