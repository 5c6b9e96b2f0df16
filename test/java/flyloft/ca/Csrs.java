package flyloft.ca;

import flyloft.ca.x509.Der;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.PuppetOids;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.pkcs.PKCS10CertificationRequestBuilder;

/** Builds a CSR as an agent would, or as no agent would. */
final class Csrs {
  static final String PP_ROLE = "1.3.6.1.4.1.34380.1.1.13";
  static final String PP_ZONE = "1.3.6.1.4.1.34380.1.1.20";
  static final String PP_AUTH_ROLE = "1.3.6.1.4.1.34380.1.3.13";
  static final PrivateKey RSA_KEY = new KeyType("rsa", 2048).generate();

  final String name;
  private final List<Extension> extensions = new ArrayList<>();
  private final Map<ASN1ObjectIdentifier, String> attributes = new HashMap<>();
  private PrivateKey key = RSA_KEY;
  private PrivateKey signingKey = RSA_KEY;

  private Csrs(String name) {
    this.name = name;
  }

  static Csrs of(String name) {
    return new Csrs(name);
  }

  static PrivateKey newEcKey() {
    return new KeyType("ec", 256).generate();
  }

  Csrs key(PrivateKey own) {
    key = own;
    return signedWith(own);
  }

  Csrs signedWith(PrivateKey other) {
    signingKey = other;
    return this;
  }

  /** Each begins with DNS:, IP: or email:. */
  Csrs altNames(String... written) {
    List<GeneralName> names = new ArrayList<>();
    for (String each : written) {
      String[] parts = each.split(":", 2);
      int kind =
          switch (parts[0]) {
            case "DNS" -> GeneralName.dNSName;
            case "IP" -> GeneralName.iPAddress;
            default -> GeneralName.rfc822Name;
          };
      names.add(new GeneralName(kind, parts[1]));
    }
    return extension(
        Extension.subjectAlternativeName, new GeneralNames(names.toArray(GeneralName[]::new)));
  }

  Csrs extension(String oid, String text) {
    return extension(new ASN1ObjectIdentifier(oid), new DERUTF8String(text));
  }

  Csrs extension(ASN1ObjectIdentifier oid, ASN1Encodable value) {
    return rawExtension(oid, Der.of(value.toASN1Primitive()));
  }

  Csrs rawExtension(ASN1ObjectIdentifier oid, byte[] value) {
    extensions.add(new Extension(oid, false, value));
    return this;
  }

  Csrs password(String text) {
    attributes.put(PKCSObjectIdentifiers.pkcs_9_at_challengePassword, text);
    return this;
  }

  Csrs renewingItself() {
    attributes.put(PuppetOids.AUTO_RENEW, "true");
    return this;
  }

  byte[] der() {
    var builder = new PKCS10CertificationRequestBuilder(Names.subject(name), Keys.publicOf(key));
    attributes.forEach((oid, text) -> builder.addAttribute(oid, new DERPrintableString(text)));
    if (!extensions.isEmpty()) {
      builder.addAttribute(
          PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
          new Extensions(extensions.toArray(Extension[]::new)));
    }
    return Der.trusted(builder.build(Keys.signer(signingKey))::getEncoded);
  }

  String pem() {
    return Pem.text(Pem.REQUEST, der());
  }
}
