package flyloft.catalog;

import flyloft.inventory.Catalog;
import flyloft.inventory.Factset;
import flyloft.inventory.Inventory;
import java.util.Optional;

/** The facts that came with a request, if any. They are saved once, and as late as may be. */
final class SentFacts {
  private final Inventory inventory;
  private Optional<Factset> unsaved;

  SentFacts(Inventory inventory, Optional<Factset> facts) {
    this.inventory = inventory;
    unsaved = facts;
  }

  void save() {
    unsaved.ifPresent(inventory::saveLive);
    unsaved = Optional.empty();
  }

  void saveWith(Catalog catalog) {
    unsaved.ifPresentOrElse(
        facts -> inventory.saveLive(facts, catalog), () -> inventory.saveLive(catalog));
    unsaved = Optional.empty();
  }
}
