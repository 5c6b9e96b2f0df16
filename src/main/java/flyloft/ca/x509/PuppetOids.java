package flyloft.ca.x509;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x509.Extension;

/** Puppet's own extensions, whose values are text. */
public final class PuppetOids {
  private static final ASN1ObjectIdentifier ARC = new ASN1ObjectIdentifier("1.3.6.1.4.1.34380.1");
  private static final ASN1ObjectIdentifier REGISTERED = ARC.branch("1");
  private static final ASN1ObjectIdentifier PRIVATE = ARC.branch("2");
  public static final ASN1ObjectIdentifier AUTHORIZATION = ARC.branch("3");
  public static final ASN1ObjectIdentifier AUTO_RENEW = AUTHORIZATION.branch("2");
  public static final ASN1ObjectIdentifier CLI_AUTH = AUTHORIZATION.branch("39");

  private static final String REGISTERED_IN_ORDER =
      """
      uuid instance_id image_name preshared_key cost_center product project application service
      employee created_by environment role software_version department cluster provisioner region
      datacenter zone network securitypolicy cloudplatform apptier hostname owner
      """;
  private static final Map<String, ASN1ObjectIdentifier> BY_NAME = byName();

  private PuppetOids() {}

  private static Map<String, ASN1ObjectIdentifier> byName() {
    Map<String, ASN1ObjectIdentifier> oids = new HashMap<>();
    for (String name : REGISTERED_IN_ORDER.split("\\s+")) {
      oids.put("pp_" + name, REGISTERED.branch(Integer.toString(oids.size() + 1)));
    }
    oids.put("pp_authorization", AUTHORIZATION.branch("1"));
    oids.put("pp_auth_role", AUTHORIZATION.branch("13"));
    oids.put("pp_cli_auth", CLI_AUTH);
    return Map.copyOf(oids);
  }

  /** Whether a certificate may be given this at someone's request. */
  public static boolean isRequestable(ASN1ObjectIdentifier oid) {
    return oid.on(REGISTERED)
        || oid.on(PRIVATE)
        || (oid.on(AUTHORIZATION) && !oid.equals(CLI_AUTH));
  }

  /** From a short name or a dotted OID. */
  public static ASN1ObjectIdentifier requestable(String name) {
    ASN1ObjectIdentifier oid = BY_NAME.getOrDefault(name, ASN1ObjectIdentifier.tryFromID(name));
    if (oid == null || !isRequestable(oid)) {
      throw Problem.invalid(
          "%s is not an extension that may be requested: give a name such as pp_role, or an OID under %s"
              .formatted(name, PRIVATE));
    }
    return oid;
  }

  /** The short name, or else the dotted OID. */
  public static String name(ASN1ObjectIdentifier oid) {
    return BY_NAME.entrySet().stream()
        .filter(entry -> entry.getValue().equals(oid))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(oid.getId());
  }

  /** The values of Puppet's own among these, by name. */
  public static Map<String, String> texts(List<Extension> extensions) {
    Map<String, String> texts = new TreeMap<>();
    for (Extension extension : extensions) {
      if (extension.getExtnId().on(ARC)) {
        texts.put(name(extension.getExtnId()), text(extension));
      }
    }
    return texts;
  }

  public static Extension extension(ASN1ObjectIdentifier oid, String value) {
    return Certificates.extension(oid, new DERUTF8String(value));
  }

  /** Very old certificates hold the text bare, outside any DER string. */
  public static String text(Extension extension) {
    byte[] value = extension.getExtnValue().getOctets();
    try {
      return ASN1Primitive.fromByteArray(value) instanceof ASN1String string
          ? string.getString()
          : new String(value, UTF_8);
    } catch (IOException | RuntimeException notDer) {
      return new String(value, UTF_8);
    }
  }
}
