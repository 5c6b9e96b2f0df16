package flyloft.catalog;

import flyloft.http.Client;
import flyloft.http.Params;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Who asked for a catalog and how: all of the request but its facts and ids.
 *
 * @param certificate in DER; empty without one
 */
@SuppressWarnings("ArrayRecordComponent")
record Asker(
    String name,
    boolean authenticated,
    byte[] certificate,
    String address,
    String environment,
    String format,
    Map<String, String> options) {

  private static final List<String> OPTIONS =
      List.of("check_environment", "checksum_type", "configured_environment", "static_catalog");

  static Asker of(CatalogRequest request, Params params) {
    Map<String, String> options = new TreeMap<>();
    OPTIONS.forEach(name -> params.text(name).ifPresent(value -> options.put(name, value)));
    Client client = request.client();
    try {
      return new Asker(
          client.name(),
          client.authenticated(),
          client.certificate() == null ? new byte[0] : client.certificate().getEncoded(),
          client.address(),
          request.environment(),
          request.format(),
          options);
    } catch (CertificateException e) {
      throw new IllegalStateException(e);
    }
  }

  Asker in(String other) {
    return new Asker(name, authenticated, certificate, address, other, format, options);
  }

  Client client() {
    return new Client(name, authenticated, certificate.length == 0 ? null : decoded(), address);
  }

  private X509Certificate decoded() {
    try {
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(certificate));
    } catch (CertificateException e) {
      throw new IllegalStateException(e);
    }
  }
}
