package flyloft.endpoints;

import static flyloft.access.Permission.ENROLMENT_WRITE;
import static flyloft.certificates.CertificateAccess.SPACE;
import static java.util.Objects.requireNonNullElse;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.ca.Ca;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Tokens.NewEnrolmentToken;
import flyloft.ca.store.RegistrationStore;
import flyloft.ca.store.RegistrationStore.Registration;
import flyloft.ca.store.TokenStore;
import flyloft.ca.x509.Durations;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** /enrolment-tokens and /registrations */
final class EnrolmentEndpoints {
  private record Filter(@Doc("Only this space's.") @Nullable String space) {}

  private record Wanted(
      @Doc("The names it is for. * matches anything.") String certname,
      @Doc(SPACE) @Nullable String space,
      @Doc("How many certificates it gives. Default: 1.") @Nullable Integer uses,
      @Doc("Default: 24h.") @Nullable String ttl,
      @Doc("Those that its certificates get, such as pp_role.")
          @Nullable Map<String, String> extensions) {}

  private record Numbered(@Doc("As listed: the token's middle part.") String id) {}

  private record Registered(
      @Doc("Certnames.") List<String> names,
      @Doc(SPACE) @Nullable String space,
      @Doc("Default: 7d.") @Nullable String ttl) {}

  private record Named(@Doc("The certname.") String name, @Doc(SPACE) @Nullable String space) {}

  record EnrolmentToken(
      String id,
      String space,
      String certname,
      @Doc("How many are left.") int uses,
      Instant expiresAt,
      Map<String, String> extensions) {
    private static EnrolmentToken of(TokenStore.Token token) {
      return new EnrolmentToken(
          token.id(),
          token.space(),
          token.pattern(),
          token.usesLeft(),
          token.expiresAt(),
          token.extensions());
    }
  }

  private EnrolmentEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        route("GET /enrolment-tokens", "Lists the tokens that can still be used.")
            .command("ca token list")
            .lists(Filter.class, EnrolmentToken.class, EnrolmentEndpoints::tokens),
        // ca token create prints the bare secret, so it is a command of its own.
        route("POST /enrolment-tokens", "Makes a token, and shows its secret this once.")
            .creates(Wanted.class, NewEnrolmentToken.class, EnrolmentEndpoints::create),
        route("DELETE /enrolment-tokens/{id}", "Withdraws a token.")
            .command("ca token delete ID")
            .does(
                Numbered.class,
                (services, call, in) ->
                    ca(services)
                        .tokens()
                        .delete(call.actor(), in.id, spaces(services, call, null))),
        route("GET /registrations", "Lists the names that have not enrolled yet.")
            .command("ca registration list")
            .lists(Filter.class, Registration.class, EnrolmentEndpoints::registrations),
        route("POST /registrations", "Registers names, each for one certificate.")
            .command("ca registration add NAMES")
            .does(Registered.class, EnrolmentEndpoints::register),
        route("DELETE /registrations/{name}", "Withdraws a registration.")
            .command("ca registration delete NAME")
            .does(Named.class, EnrolmentEndpoints::withdraw));
  }

  private static Route route(String request, String summary) {
    return Route.of(request, ENROLMENT_WRITE, summary).applyingLimits();
  }

  private static Ca ca(Services services) {
    return services.certificates().administration().ca();
  }

  private static Space space(Services services, Call call, @Nullable String name) {
    return services.certificates().space(call.caller(), ENROLMENT_WRITE, name);
  }

  private static List<String> spaces(Services services, Call call, @Nullable String only) {
    return only != null
        ? List.of(space(services, call, only).name())
        : services.certificates().spaces(call.caller(), ENROLMENT_WRITE).stream()
            .map(Space::name)
            .toList();
  }

  private static Page<EnrolmentToken> tokens(Services services, Call call, Filter in) {
    List<String> spaces = spaces(services, call, in.space);
    Paging paging = call.paging();
    return paging.page(
        services
            .database()
            .query(db -> TokenStore.usable(db, spaces, paging.after(), paging.rows()))
            .stream()
            .map(EnrolmentToken::of)
            .toList(),
        EnrolmentToken::id);
  }

  private static NewEnrolmentToken create(Services services, Call call, Wanted in) {
    String space = space(services, call, in.space).name();
    return ca(services)
        .tokens()
        .create(
            call.actor(),
            space,
            in.certname,
            requireNonNullElse(in.extensions, Map.of()),
            requireNonNullElse(in.uses, 1),
            Durations.parse(requireNonNullElse(in.ttl, "24h")));
  }

  private static Page<Registration> registrations(Services services, Call call, Filter in) {
    List<String> spaces = spaces(services, call, in.space);
    Paging paging = call.paging();
    return paging.page(
        services
            .database()
            .query(db -> RegistrationStore.list(db, spaces, paging.after(), paging.rows())),
        each -> each.space() + "/" + each.name());
  }

  private static void register(Services services, Call call, Registered in) {
    Space space = space(services, call, in.space);
    ca(services)
        .registrations()
        .add(call.actor(), space, in.names, Durations.parse(requireNonNullElse(in.ttl, "7d")));
  }

  private static void withdraw(Services services, Call call, Named in) {
    Space space = space(services, call, in.space);
    ca(services).registrations().delete(call.actor(), space, in.name);
  }
}
