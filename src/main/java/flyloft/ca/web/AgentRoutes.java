package flyloft.ca.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.authority.Crls;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Enrolment;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Pem;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.http.Response;

/** What a node calls before it has a certificate. */
public record AgentRoutes(
    Database database, Enrolment enrolment, Crls crls, Kind agentCrl, int maxCsrSize) {

  public void addTo(Routes routes) {
    routes.add("GET", "certificate/", this::certificate);
    routes.add("GET", "certificate_revocation_list/", this::crl);
    routes.add("GET", "certificate_request/", this::request);
    routes.add("PUT", "certificate_request/", this::submit);
  }

  private Response certificate(Call call) {
    if (call.name().equals("ca")) {
      return call.pemIfModified(call.space().bundle(), call.space().changedAt());
    }
    return database
        .query(db -> CertificateStore.served(db, call.space().name(), call.name()))
        .map(found -> call.pemIfModified(Pem.text(Pem.CERTIFICATE, found.der()), found.storedAt()))
        .orElseThrow(() -> Problem.notFound("Could not find certificate " + call.name()));
  }

  private Response crl(Call call) {
    String space = call.space().name();
    Crls.CrlChain chain = crls.chain(space, space.equals(Space.AGENTS) ? agentCrl : Kind.FULL);
    return call.pemIfModified(chain.pem(), chain.changedAt());
  }

  private Response request(Call call) {
    Csr csr =
        enrolment
            .pending(call.space(), call.name())
            .orElseThrow(
                () -> Problem.notFound("Could not find certificate_request " + call.name()))
            .csr();
    if (csr.challengePassword().isPresent()) {
      throw new Problem(
          403, "The request of " + call.name() + " holds a password, so it is not served");
    }
    return Response.text(200, csr.pem());
  }

  private Response submit(Call call) {
    byte[] body = call.request().readBody(maxCsrSize, "flyloft.ca.limits.csr-size");
    enrolment.submit(
        call.actor(), call.space(), call.name(), Csr.parse(new String(body, UTF_8), "The body"));
    return Response.text(200, "");
  }
}
