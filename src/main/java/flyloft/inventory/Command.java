package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;

/** A write to the inventory, as PuppetDB's command API has it. */
public sealed interface Command
    permits Factset, Catalog, Report, Deactivation, CatalogInputs, Expiration {
  CommandType type();

  String certname();

  /** PuppetDB's {@code producer_timestamp}, in whole milliseconds. */
  Instant producedAt();

  /** The wire form in the type's current version. It is not redacted. */
  ObjectNode payload();
}
