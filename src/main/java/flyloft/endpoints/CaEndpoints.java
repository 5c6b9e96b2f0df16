package flyloft.endpoints;

import static flyloft.access.Permission.CERTIFICATES_READ;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.ca.authority.Authority;
import flyloft.ca.authority.Space;
import flyloft.ca.authority.Upkeep;
import flyloft.ca.x509.Certificates;
import flyloft.certificates.CertificateAccess;
import flyloft.certificates.CertificateSummary;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /ca-spaces and /ca-authorities. They tell of no node, so a rule takes nothing from them. */
final class CaEndpoints {
  private record Named(@Doc("The space's name.") String name) {}

  record CaSpace(
      String name,
      @Doc("The authority that signs.") String signer,
      @Doc("The authorities in its bundle.") List<String> chain) {}

  record CaSpaceDetails(
      String name, String signer, List<String> chain, @Doc("PEM.") String bundle) {}

  enum Key {
    HELD,
    ELSEWHERE
  }

  record CaAuthority(
      String name,
      @Nullable String parent,
      Key key,
      CertificateSummary.State state,
      Instant expiresAt,
      String subject) {}

  private CaEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /ca-spaces", CERTIFICATES_READ, "Lists the CA's spaces.")
            .applyingLimits()
            .command("ca space list")
            .lists(Nothing.class, CaSpace.class, (services, call, in) -> spaces(services, call)),
        Route.of("GET /ca-spaces/{name}", CERTIFICATES_READ, "Shows a space and its bundle.")
            .applyingLimits()
            .command("ca space show NAME")
            .answers(Named.class, CaSpaceDetails.class, CaEndpoints::space),
        Route.of("GET /ca-authorities", CERTIFICATES_READ, "Lists the CA certificates.")
            .applyingLimits()
            .command("ca authority list")
            .lists(
                Nothing.class,
                CaAuthority.class,
                (services, call, in) -> authorities(services, call)));
  }

  private static Page<CaSpace> spaces(Services services, Call call) {
    String after = call.paging().after();
    return call.paging()
        .page(
            services.certificates().spaces(call.caller(), CERTIFICATES_READ).stream()
                .filter(space -> space.name().compareTo(after) > 0)
                .map(space -> new CaSpace(space.name(), space.issuer().name(), space.chainNames()))
                .toList(),
            CaSpace::name);
  }

  private static CaSpaceDetails space(Services services, Call call, Named in) {
    Space space = services.certificates().space(call.caller(), CERTIFICATES_READ, in.name);
    return new CaSpaceDetails(
        space.name(), space.issuer().name(), space.chainNames(), space.bundle());
  }

  private static Page<CaAuthority> authorities(Services services, Call call) {
    CertificateAccess access = services.certificates();
    List<String> inOwnSpaces =
        access.spaces(call.caller(), CERTIFICATES_READ).stream()
            .flatMap(space -> space.chainNames().stream())
            .toList();
    String after = call.paging().after();
    return call.paging()
        .page(
            access.administration().directory().authorities().values().stream()
                .filter(
                    it -> call.caller().has(CERTIFICATES_READ) || inOwnSpaces.contains(it.name()))
                .filter(it -> it.name().compareTo(after) > 0)
                .map(it -> authority(services, it))
                .toList(),
            CaAuthority::name);
  }

  private static CaAuthority authority(Services services, Authority authority) {
    boolean revoked = services.database().query(db -> Upkeep.isRevoked(db, authority));
    return new CaAuthority(
        authority.name(),
        authority.parent().orElse(null),
        authority.signer().isPresent() ? Key.HELD : Key.ELSEWHERE,
        revoked ? CertificateSummary.State.REVOKED : CertificateSummary.State.SIGNED,
        Certificates.expiry(authority.certificate()),
        authority.certificate().getSubject().toString());
  }
}
