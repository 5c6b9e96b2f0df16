package flyloft.ca.authority;

import java.time.Instant;
import java.util.List;

/**
 * A namespace of certificate names.
 *
 * @param issuers the authority that signs for it, and then those that once did
 * @param chain the authorities in its bundle, in that order
 */
public record Space(
    String name, List<Authority> issuers, List<Authority> chain, String bundle, Instant changedAt) {
  /** The one space whose certificates are trusted as agents. */
  public static final String AGENTS = "puppet-ca";

  public static final String NAME_PATTERN = "[a-z][a-z0-9-]{0,39}";

  public Authority issuer() {
    return issuers.get(0);
  }

  public List<String> issuerNames() {
    return issuers.stream().map(Authority::name).toList();
  }

  public List<String> chainNames() {
    return chain.stream().map(Authority::name).toList();
  }
}
