package flyloft.cli;

import flyloft.audit.Actor;
import flyloft.ca.Administration;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.inventory.Inventory;
import flyloft.secrets.Keyring;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft node decommission} */
@Command(
    name = "decommission",
    description =
        "Revokes and removes a node's certificate, and deletes its data and exported resources.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class NodeDecommission extends InventoryAction {
  @Parameters(paramLabel = "NAME")
  private String name;

  private boolean removedAny;

  // The certificate goes first, so that the node cannot send its data again.
  @Override
  int run(Settings settings, Database database) {
    Inventory inventory = inventory(settings, database);
    Optional<Standing> agents =
        Administration.withoutServer(settings, database, Keyring.open(settings, database))
            .decommission(Actor.atTerminal(), name);
    boolean everIssued = agents.map(this::sayRemovedFromCa).orElse(false);
    boolean cached = database.query(db -> NodeStatusStore.dropCachedCatalogs(db, name)) > 0;
    say(inventory.delete(name), "Deleted the facts, catalog, reports and exported resources of");
    say(cached, "Deleted the cached catalogs of");
    if (!removedAny && !everIssued) {
      throw NodeCommand.unknown(name);
    }
    if (!removedAny) {
      out().println("Nothing is left of " + name + ", and its certificates are revoked");
    }
    if (agents.isEmpty()) {
      out().println("Flyloft is not the CA. There, run: puppetserver ca clean --certname " + name);
    }
    return 0;
  }

  private boolean sayRemovedFromCa(Standing before) {
    say(before.registered(), "Deleted the registration of");
    say(before.certificate().isPresent(), "Revoked and removed the certificate of");
    say(before.requested(), "Deleted the certificate request of");
    return before.everIssued();
  }

  private void say(boolean done, String what) {
    if (done) {
      out().println(what + " " + name);
      removedAny = true;
    }
  }
}
