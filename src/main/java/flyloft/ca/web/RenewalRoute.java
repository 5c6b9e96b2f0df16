package flyloft.ca.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.enrol.Renewal;
import flyloft.ca.store.InfraStore;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Pem;
import flyloft.db.Database;
import flyloft.http.Client;
import flyloft.http.Params;
import flyloft.http.Response;
import java.security.cert.X509Certificate;
import org.bouncycastle.cert.X509CertificateHolder;

/**
 * Automatic renewal, where the client's certificate is the request.
 *
 * @param hostReadsHeader {@code allow-header-cert-info}, under which the client's certificate is
 *     already the one in the header
 */
public record RenewalRoute(Database database, Renewal renewal, boolean hostReadsHeader) {
  public void addTo(Routes routes) {
    routes.add(
        "POST",
        "certificate_renewal",
        call ->
            Response.text(
                200, Pem.text(renewal.renew(call.actor(), call.space(), presented(call)))));
  }

  private X509CertificateHolder presented(Call call) {
    Client client = call.request().client();
    X509Certificate own = client.certificate();
    String forwarded = call.request().header("x-client-cert");
    if (own == null) {
      throw Renewal.noCertificate();
    }
    if (hostReadsHeader || forwarded.isEmpty()) {
      return Der.certificate(Der.trusted(own::getEncoded));
    }
    if (!database.query(InfraStore::names).contains(client.name())) {
      throw Renewal.noCertificate();
    }
    String pem = new String(Params.unescape(forwarded.getBytes(UTF_8)), UTF_8);
    return Pem.certificates(pem, "X-Client-Cert").get(0);
  }
}
