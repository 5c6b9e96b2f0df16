package flyloft.endpoints;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.CERTIFICATES_WRITE;
import static flyloft.certificates.CertificateAccess.SPACE;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.ca.x509.Durations;
import flyloft.certificates.CertificateDetails;
import flyloft.certificates.CertificateFilter;
import flyloft.certificates.CertificateSummary;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** /certificates */
final class CertificateEndpoints {
  static final String NAME = "The certname.";

  private record Named(@Doc(NAME) String name, @Doc(SPACE) @Nullable String space) {}

  private record Shown(
      @Doc(NAME) String name,
      @Doc(SPACE) @Nullable String space,
      @Doc("Its pending request, even if it has a certificate too.") @Nullable Boolean request) {}

  private record Signed(
      @Doc(NAME) String name,
      @Doc(SPACE) @Nullable String space,
      @Doc("The certificate's life, such as 90d.") @Nullable String ttl,
      @Doc("Fails unless the request has this fingerprint.") @Nullable String fingerprint) {}

  private record Cleaned(
      @Doc(NAME) String name,
      @Doc(SPACE) @Nullable String space,
      @Doc("With false, the name is freed and its certificates stay good.")
          @Nullable Boolean revoke) {}

  private CertificateEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /certificates", CERTIFICATES_READ, "Lists requests and certificates.")
            .applyingLimits()
            .command("ca list")
            .lists(CertificateFilter.class, CertificateSummary.class, CertificateEndpoints::list),
        Route.of("GET /certificates/{name}", CERTIFICATES_READ, "Shows a certificate or request.")
            .applyingLimits()
            .command("ca show NAME")
            .answers(Shown.class, CertificateDetails.class, CertificateEndpoints::show),
        Route.of("POST /certificates/{name}/sign", CERTIFICATES_WRITE, "Signs a pending request.")
            .applyingLimits()
            .command("ca sign NAME")
            .answers(Signed.class, CertificateDetails.class, CertificateEndpoints::sign),
        // ca revoke takes many names, so it is a command of its own.
        Route.of(
                "POST /certificates/{name}/revoke",
                CERTIFICATES_WRITE,
                "Revokes every live certificate of a name.")
            .applyingLimits()
            .does(
                Named.class,
                (services, call, in) ->
                    services.certificates().revoke(call.caller(), in.space, in.name)),
        Route.of(
                "DELETE /certificates/{name}",
                CERTIFICATES_WRITE,
                "Revokes a name's certificates, and removes its certificate and request.")
            .applyingLimits()
            .command("ca clean NAME")
            .does(Cleaned.class, CertificateEndpoints::clean),
        Route.of(
                "DELETE /certificates/{name}/request",
                CERTIFICATES_WRITE,
                "Removes a pending request.")
            .applyingLimits()
            .command("ca reject NAME")
            .does(
                Named.class,
                (services, call, in) ->
                    services.certificates().reject(call.caller(), in.space, in.name)));
  }

  private static Page<CertificateSummary> list(Services services, Call call, CertificateFilter in) {
    Paging paging = call.paging();
    String after = paging.after(key -> Integer.parseInt(key, 0, 1, 10) + key.substring(1), "0");
    return paging.page(
        services.certificates().list(call.caller(), in, after, paging.rows()),
        CertificateSummary::sortKey);
  }

  private static CertificateDetails show(Services services, Call call, Shown in) {
    return services
        .certificates()
        .show(call.caller(), in.space, in.name, Boolean.TRUE.equals(in.request));
  }

  private static CertificateDetails sign(Services services, Call call, Signed in) {
    Optional<Duration> life = Optional.ofNullable(in.ttl).map(Durations::parse);
    return services.certificates().sign(call.caller(), in.space, in.name, life, in.fingerprint);
  }

  private static void clean(Services services, Call call, Cleaned in) {
    services
        .certificates()
        .clean(call.caller(), in.space, in.name, !Boolean.FALSE.equals(in.revoke));
  }
}
