package flyloft.adapters.deploy;

import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.access.Grant;
import flyloft.access.Permission;
import flyloft.audit.Actor;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Status;
import flyloft.deploy.DeploySettings;
import flyloft.http.Client;
import flyloft.http.Problem;
import flyloft.http.Request;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;

/** Who calls the deploy API: a user, or a certificate in {@code deploy.allow}. */
record Deployers(DeploySettings settings, Callers callers) {
  private static final List<Grant> GRANTS =
      Stream.of(Permission.DEPLOYS_READ, Permission.DEPLOYS_RUN)
          .map(permission -> new Grant(0, permission.toString(), null, null, List.of(), true))
          .toList();

  Caller identify(Request request) {
    Client client = request.client();
    if (Callers.hasToken(request) || !client.authenticated()) {
      return callers.identify(request);
    }
    // A browser shows its client certificate on behalf of any page.
    if (!request.header("origin").isEmpty()) {
      throw new Problem(401, "A request from a web page needs a token");
    }
    if (!settings.allow().contains(client.name())) {
      return callers.byCertificate(client).orElseThrow(() -> refusal(client, "deploy.allow"));
    }
    if (!settings.fingerprints().isEmpty() && !isPinned(client)) {
      throw refusal(client, "deploy.allow-fingerprints");
    }
    return new Caller(Actor.of(client), null, null, GRANTS);
  }

  private boolean isPinned(Client client) {
    X509Certificate certificate = client.certificate();
    return certificate != null
        && settings
            .fingerprints()
            .contains(Status.fingerprint(Der.trusted(certificate::getEncoded)));
  }

  private static Problem refusal(Client client, String setting) {
    return new Problem(403, "The certificate of " + client.name() + " is not in " + setting);
  }
}
