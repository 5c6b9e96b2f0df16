package flyloft.ca;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.policy.Terms;
import flyloft.http.Json;
import flyloft.puppet.PuppetSettings;
import java.util.HexFormat;

/**
 * Policies are in each server's files, so a change to them is audited when a server starts with it.
 */
final class PolicyAudit {
  private static final String ACTION = "ca.policy";

  private PolicyAudit() {}

  static void noteIfChanged(Ca ca, PuppetSettings puppet, Terms terms) {
    String server = puppet.get("certname");
    byte[] digest = ca.keyring().digest(ca.settings().policies().written().getBytes(UTF_8));
    ObjectNode details =
        Json.MAPPER
            .createObjectNode()
            .put("digest", HexFormat.of().formatHex(digest, 0, 8))
            .put("autosign", puppet.get("autosign"))
            .put("ttl", terms.life().toSeconds() + "s")
            .put(
                "auto_renewal_ttl",
                terms.renewalLife().map(life -> life.toSeconds() + "s").orElse(null))
            .put("allow_duplicate_certs", terms.allowDuplicates())
            .put("allow_subject_alt_names", terms.allowAltNames())
            .put("allow_authorization_extensions", terms.allowAuthorization());
    AuditStore.Filter own = new AuditStore.Filter(null, ACTION, server, null, null);
    ca.database()
        .run(
            db -> {
              if (AuditStore.list(db, own, Long.MAX_VALUE, 1).stream()
                  .noneMatch(last -> last.details().equals(details))) {
                AuditStore.add(db, Actor.SYSTEM, ACTION, server, details);
              }
            });
  }
}
