package flyloft.ca.policy;

import flyloft.ca.x509.Certificates;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;

/** The extensions that every certificate of a space gets. The defaults are the stock CA's. */
final class Profile {
  private static final Map<String, Integer> USAGES =
      Map.of(
          "digital-signature", KeyUsage.digitalSignature,
          "non-repudiation", KeyUsage.nonRepudiation,
          "key-encipherment", KeyUsage.keyEncipherment,
          "data-encipherment", KeyUsage.dataEncipherment,
          "key-agreement", KeyUsage.keyAgreement);
  private static final Map<String, KeyPurposeId> PURPOSES =
      Map.of(
          "server-auth", KeyPurposeId.id_kp_serverAuth,
          "client-auth", KeyPurposeId.id_kp_clientAuth,
          "code-signing", KeyPurposeId.id_kp_codeSigning,
          "email-protection", KeyPurposeId.id_kp_emailProtection,
          "time-stamping", KeyPurposeId.id_kp_timeStamping);

  private Profile() {}

  static List<Extension> from(Block block) {
    int usages =
        choose(block, "key-usages", USAGES, "digital-signature", "key-encipherment").stream()
            .reduce(0, (one, other) -> one | other);
    KeyPurposeId[] purposes =
        choose(block, "extended-key-usages", PURPOSES, "server-auth", "client-auth")
            .toArray(KeyPurposeId[]::new);
    List<Extension> extensions = new ArrayList<>();
    extensions.add(Certificates.COMMENT);
    extensions.add(Certificates.critical(Extension.basicConstraints, new BasicConstraints(false)));
    extensions.add(
        Certificates.critical(Extension.extendedKeyUsage, new ExtendedKeyUsage(purposes)));
    extensions.add(Certificates.critical(Extension.keyUsage, new KeyUsage(usages)));
    block.text("ocsp-url", Profile::address).map(Profile::ocsp).ifPresent(extensions::add);
    block.text("crl-url", Profile::address).map(Profile::crl).ifPresent(extensions::add);
    return List.copyOf(extensions);
  }

  private static <T> List<T> choose(
      Block block, String name, Map<String, T> known, String... usual) {
    List<String> chosen = block.texts(name, text -> text).orElse(List.of(usual));
    if (chosen.isEmpty() || !known.keySet().containsAll(chosen)) {
      throw block.wrong(name, "give some of " + new TreeSet<>(known.keySet()));
    }
    return chosen.stream().map(known::get).toList();
  }

  private static GeneralName address(String url) {
    if (!url.matches("https?://\\p{Graph}+")) {
      throw Problem.invalid("give an http or https URL");
    }
    return new GeneralName(GeneralName.uniformResourceIdentifier, url);
  }

  private static Extension ocsp(GeneralName address) {
    return Certificates.extension(
        Extension.authorityInfoAccess,
        new AuthorityInformationAccess(AccessDescription.id_ad_ocsp, address));
  }

  private static Extension crl(GeneralName address) {
    DistributionPoint[] points = {
      new DistributionPoint(new DistributionPointName(new GeneralNames(address)), null, null)
    };
    return Certificates.extension(Extension.cRLDistributionPoints, new CRLDistPoint(points));
  }
}
