package flyloft.pdb;

import flyloft.access.AllowList;
import flyloft.access.AllowLists;
import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.access.Permission;
import flyloft.audit.Actor;
import flyloft.ca.x509.PuppetOids;
import flyloft.http.Client;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.query.NodeScope;
import java.security.cert.X509Certificate;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;
import org.jspecify.annotations.Nullable;

/** Decides what a caller may do, and which nodes it sees. Nothing else in /pdb decides that. */
record Access(PdbSettings settings, String ownCertname, Callers callers, AllowLists allowLists) {
  enum Need {
    /** Queries, meta and metrics. */
    READ,
    /** Commands, of which some callers may send only one. */
    COMMAND,
    /** Administration. */
    EVERYTHING
  }

  /** Who has been let in, and the nodes that they may see. */
  record Admitted(Actor actor, NodeScope scope, boolean mayOnlyDeactivate) {
    Admitted(Actor actor, NodeScope scope) {
      this(actor, scope, false);
    }
  }

  /**
   * Refuses with 401 or 403. A token counts before all else. The lists come before users'
   * certificates, so that listed servers can send commands while Postgres is away.
   */
  Admitted admit(Entrance entrance, Request request, Need need) {
    if (Callers.hasToken(request)) {
      return byGrants(callers.identify(request), need);
    }
    Client client = request.client();
    if (entrance == Entrance.PLAIN || isListed(client, need)) {
      return new Admitted(Actor.of(client), NodeScope.ALL);
    }
    if (!client.authenticated()) {
      throw new Problem(403, "Forbidden: present a client certificate or a token");
    }
    String refusal =
        "Forbidden: %s is not in flyloft.puppetdb.allow%s"
            .formatted(client.name(), need == Need.READ ? " or allow-read" : "");
    return byGrants(
        callers
            .byCertificate(client)
            .or(() -> allowLists.caller(AllowList.PUPPETDB, client))
            .orElseThrow(() -> new Problem(403, refusal)),
        need);
  }

  private static Admitted byGrants(Caller caller, Need need) {
    if (need == Need.READ) {
      return new Admitted(caller.actor(), caller.nodes(Permission.NODES_READ));
    }
    if (need == Need.COMMAND
        && !caller.has(Permission.INVENTORY_WRITE)
        && caller.has(Permission.NODES_WRITE)) {
      return new Admitted(caller.actor(), NodeScope.ALL, true);
    }
    caller.require(Permission.INVENTORY_WRITE);
    return new Admitted(caller.actor(), NodeScope.ALL);
  }

  private boolean isListed(Client client, Need need) {
    String name = client.name();
    return client.authenticated()
        && (settings.allow().contains(name)
            || name.equals(ownCertname)
            || hasCliAuth(client.certificate())
            || (need == Need.READ && settings.allowRead().contains(name)));
  }

  private static boolean hasCliAuth(@Nullable X509Certificate certificate) {
    byte[] value =
        certificate == null ? null : certificate.getExtensionValue(PuppetOids.CLI_AUTH.getId());
    return value != null
        && PuppetOids.text(
                new Extension(PuppetOids.CLI_AUTH, false, ASN1OctetString.getInstance(value)))
            .equals("true");
  }
}
