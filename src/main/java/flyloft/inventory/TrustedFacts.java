package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.ca.x509.PuppetOids;
import flyloft.http.Client;
import flyloft.http.Json;
import java.security.cert.X509Certificate;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;

/** {@code $trusted} as Puppet makes it from a client's certificate, without external data. */
public final class TrustedFacts {
  private TrustedFacts() {}

  public static ObjectNode of(Client client) {
    String[] parts = client.name().split("\\.", 2);
    ObjectNode trusted = Json.MAPPER.createObjectNode();
    if (client.authenticated()) {
      trusted.put("authenticated", "remote");
    } else {
      trusted.put("authenticated", false);
    }
    trusted.put("certname", client.name());
    ObjectNode extensions = trusted.putObject("extensions");
    X509Certificate certificate = client.certificate();
    if (client.authenticated() && certificate != null) {
      addExtensions(certificate, extensions);
    }
    trusted.put("hostname", parts[0]).put("domain", parts.length == 2 ? parts[1] : null);
    trusted.putObject("external");
    return trusted;
  }

  private static void addExtensions(X509Certificate certificate, ObjectNode extensions) {
    Set<String> ids = new TreeSet<>();
    ids.addAll(Objects.requireNonNullElse(certificate.getCriticalExtensionOIDs(), Set.of()));
    ids.addAll(Objects.requireNonNullElse(certificate.getNonCriticalExtensionOIDs(), Set.of()));
    for (String id : ids) {
      if (id.matches("1\\.3\\.6\\.1\\.4\\.1\\.34380\\.1\\.[123]\\..*")) {
        ASN1ObjectIdentifier oid = new ASN1ObjectIdentifier(id);
        ASN1OctetString value = ASN1OctetString.getInstance(certificate.getExtensionValue(id));
        extensions.put(PuppetOids.name(oid), PuppetOids.text(new Extension(oid, false, value)));
      }
    }
  }
}
