package flyloft.certificates;

import flyloft.access.Permission;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.PuppetOids;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * What a caller may do to one name. A rule gives power over nodes that are in it already, and never
 * a certificate that could do more than theirs.
 *
 * @param allowListed whether a setting gives a name more than an agent's rights
 */
record WriteLimit(NodeScope scope, String name, Predicate<String> allowListed) {
  boolean admits(Handle db) {
    return scope.isAll() || ScopedStore.admits(db, scope, name);
  }

  /** {@code absent} is the answer for a name that has nothing, and so for one outside the rule. */
  void checkName(Handle db, Problem absent) {
    if (!admits(db)) {
      throw absent;
    }
    // TLS clients take a name with a final dot for the one without.
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    if (!scope.isAll()
        && Stream.of(name, plain)
            .distinct()
            .anyMatch(each -> allowListed.test(each) || ScopedStore.carriesAuthority(db, each))) {
      throw refusal("is a user's, a server's or an administrator's name, or is in an allow-list");
    }
  }

  void checkRequest(Handle db, Csr csr, Optional<Duration> life) {
    if (scope.isAll()) {
      return;
    }
    if (life.isPresent()) {
      throw refusal("would get a life of your choosing");
    }
    if (!csr.altNames().stream().allMatch((AltNames.DNS + name)::equals)) {
      throw refusal("asks for alt names");
    }
    if (csr.extensions().stream().anyMatch(it -> it.getExtnId().on(PuppetOids.AUTHORIZATION))) {
      throw refusal("asks for an authorization extension");
    }
    Map<String, String> asked = PuppetOids.texts(csr.extensions());
    if (!asked.values().stream().allMatch(Json::isStorable)
        || !ScopedStore.hasExtensions(db, name, asked)) {
      throw refusal("asks for other extensions than its node has");
    }
  }

  private Problem refusal(String why) {
    return new Problem(
        403,
        "%s %s, so this needs the permission %s without a rule"
            .formatted(name, why, Permission.CERTIFICATES_WRITE));
  }
}
