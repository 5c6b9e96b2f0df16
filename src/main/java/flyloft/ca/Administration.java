package flyloft.ca;

import flyloft.ca.authority.Directory;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Enrolment;
import flyloft.ca.enrol.Events;
import flyloft.ca.enrol.Ledger;
import flyloft.ca.enrol.NodeData;
import flyloft.ca.enrol.Removal;
import flyloft.ca.policy.Policies;
import flyloft.ca.policy.Policies.Rules;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.secrets.Keyring;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.function.Supplier;

/**
 * The CA as the API and the commands use it.
 *
 * @param afterRevoking lets a server act on a revocation before it is acknowledged
 */
public record Administration(
    Ca ca, Supplier<LocalTerms> terms, Events events, Runnable afterRevoking) {

  /** Servers hear of its changes through the database. */
  public static Administration withoutServer(Ca ca) {
    return new Administration(
        ca,
        () -> LocalTerms.read(ca.settings().dataDir()),
        new Events(new PrometheusRegistry()),
        () -> {});
  }

  public static Administration withoutServer(
      Settings settings, Database database, Keyring keyring, NodeData nodes) {
    return withoutServer(Ca.open(CaSettings.from(settings), database, keyring).with(nodes));
  }

  public Directory directory() {
    return ca.authorities().current();
  }

  public Removal removal() {
    return new Removal(ca.database(), events, afterRevoking, this::afterCleaning);
  }

  // With a good certificate, the node's next run would bring it back.
  private void afterCleaning(Ledger ledger) {
    if (ca.settings().cleanDeactivatesNode() && ledger.space().name().equals(Space.AGENTS)) {
      ledger.revoke();
      ca.nodes().deactivateIfKnown(ledger.db(), ledger.actor(), ledger.name());
    }
  }

  /** For signing by hand only. */
  public Enrolment enrolment() {
    Policies policies = ca.settings().policies();
    return new Enrolment(
        ca.database(),
        ca.keyring(),
        space ->
            space.name().equals(Space.AGENTS)
                ? new Rules(policies.agents(), terms.get().byHand())
                : policies.of(space.name()),
        events,
        ca.settings().maxPending());
  }
}
