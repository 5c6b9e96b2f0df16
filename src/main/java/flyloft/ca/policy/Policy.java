package flyloft.ca.policy;

import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.PuppetOids;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;

/** What a request must pass before anyone can sign it, and what its certificate then says. */
public final class Policy {
  static final Set<String> SETTINGS =
      Set.of(
          "alt-name-patterns",
          "max-alt-names",
          "inject-alt-names",
          "extensions",
          "key-usages",
          "extended-key-usages",
          "ocsp-url",
          "crl-url",
          "checks");

  private final AltNameRules altNames;
  private final Optional<List<ASN1ObjectIdentifier>> allowedExtensions;
  private final List<Extension> profile;
  private final List<OutsideCheck> checks;

  Policy(Block block) {
    altNames = AltNameRules.from(block);
    allowedExtensions = block.texts("extensions", PuppetOids::requestable);
    profile = Profile.from(block);
    checks = block.blocks("checks").stream().map(OutsideCheck::from).toList();
  }

  /** What every certificate gets. */
  public List<Extension> profile() {
    return profile;
  }

  /**
   * Returns the certificate's extensions. A refusal is a 400, and a check that cannot be made a
   * 503.
   *
   * @param granted extensions that a token gives, which need no permission
   * @param secrets gives the secret of that name
   */
  public List<Extension> approve(
      Csr csr, Terms terms, List<Extension> granted, UnaryOperator<String> secrets) {
    List<String> names = altNames.approve(csr, terms.allowAltNames());
    Map<ASN1ObjectIdentifier, Extension> requested = new LinkedHashMap<>();
    csr.extensions().forEach(extension -> requested.put(extension.getExtnId(), extension));
    requested.remove(Extension.subjectAlternativeName);
    granted.forEach(extension -> requested.remove(extension.getExtnId()));
    checkRequested(csr, requested.keySet(), terms);
    csr.checkSignature();
    checks.forEach(check -> check.ask(csr.name(), names, secrets));
    List<Extension> all = new ArrayList<>(profile);
    all.addAll(requested.values());
    all.addAll(granted);
    all.add(AltNames.extension(names));
    return all;
  }

  private void checkRequested(Csr csr, Set<ASN1ObjectIdentifier> oids, Terms terms) {
    if (!terms.allowAuthorization()
        && oids.stream().anyMatch(it -> it.on(PuppetOids.AUTHORIZATION))) {
      throw Problem.invalid(
          ("CSR '%s' contains an authorization extension, which is disallowed. Set"
                  + " allow-authorization-extensions to true in ca.conf to allow it.")
              .formatted(csr.name()));
    }
    List<String> refused =
        oids.stream().filter(oid -> !allows(oid)).map(ASN1ObjectIdentifier::getId).toList();
    if (!refused.isEmpty()) {
      throw Problem.invalid(
          "Found extensions that are not permitted: " + String.join(", ", refused));
    }
  }

  private boolean allows(ASN1ObjectIdentifier oid) {
    return PuppetOids.isRequestable(oid)
        && allowedExtensions.map(it -> it.contains(oid)).orElse(true);
  }
}
