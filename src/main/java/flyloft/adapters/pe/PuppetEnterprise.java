package flyloft.adapters.pe;

import flyloft.access.AllowList;
import flyloft.access.AllowLists;
import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.api.Adapter;
import flyloft.config.Settings;
import flyloft.endpoints.Services;
import flyloft.http.Client;
import flyloft.http.Failures;
import flyloft.http.Problem;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.listen.ListenSettings;
import flyloft.listen.Listener;
import flyloft.listen.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The adapters that {@code flyloft.puppet-enterprise} switches on, and whom each lets in. */
public final class PuppetEnterprise {
  private static final Response UNANSWERED = Response.empty(0);

  private final Services services;
  private final boolean enabled;
  private final ListenSettings listen;
  private final InstallSettings install;
  private final Callers callers;
  private final AllowLists allowLists;

  public PuppetEnterprise(Services services) {
    this.services = services;
    Settings settings = services.settings();
    enabled = settings.flag(AllowLists.SWITCH);
    listen = ListenSettings.from(settings, "puppet-enterprise.listen");
    install = InstallSettings.from(settings);
    callers = new Callers(services.database());
    allowLists = new AllowLists(settings, services.database());
  }

  public List<Adapter> adapters() {
    List<Adapter> all = new ArrayList<>();
    if (enabled) {
      all.addAll(List.of(classifier(), rbac(), statuses()));
    }
    if (install.enabled()) {
      all.add(new InstallScripts(install, services.settings()).adapter());
    }
    return all;
  }

  /** Port 4433, as a rule. */
  public Optional<Listener> listener(Ports ports) {
    Adapter classifier = classifier();
    Adapter rbac = rbac();
    return ports
        .tls(
            listen,
            request ->
                (RawPath.isUnder(request.path(), "/rbac-api") ? rbac : classifier).handle(request))
        .filter(unused -> enabled);
  }

  /**
   * For a request to the CA's status routes, whose path is decoded. It is answered if it has a
   * token or a listed certificate. Any other is auth.conf's to decide.
   */
  public Function<Request, Optional<Response>> certificateStatus() {
    Adapter statuses = statuses();
    return request ->
        Optional.of(
                Failures.guard(
                    request,
                    Failures::asText,
                    () -> hasCredentials(request) ? statuses.handle(escaped(request)) : UNANSWERED))
            .filter(response -> !response.equals(UNANSWERED));
  }

  private boolean hasCredentials(Request request) {
    return enabled
        && (Callers.hasToken(request)
            || allowLists.caller(AllowList.CA, request.client()).isPresent());
  }

  private static Request escaped(Request request) {
    return new Request(
        request.method(),
        request.path().replace("%", "%25"),
        request.query(),
        request.headers(),
        request.body(),
        request.client());
  }

  private Adapter classifier() {
    Bodies bodies = new Bodies(services.settings());
    return new Adapter(
        List.of("/classifier-api"),
        Stream.of(
                new GroupRoutes(services, bodies, new BuiltInGroups(allowLists)).all(),
                new MembershipRoutes(services, bodies).all(),
                new NodeRoutes(services, bodies).all(),
                new ClassRoutes(services).all())
            .flatMap(List::stream)
            .toList(),
        request ->
            identify(
                request,
                client ->
                    callers
                        .byCertificate(client)
                        .or(() -> allowLists.caller(AllowList.CLASSIFIER, client))),
        Refusals::render);
  }

  private Adapter rbac() {
    Bodies bodies = new Bodies(services.settings());
    return new Adapter(
        List.of("/rbac-api"),
        Stream.of(
                List.of(new TokenRoute(services).operation()),
                new UserRoutes(services.database(), bodies).all(),
                new RoleRoutes(services, bodies).all())
            .flatMap(List::stream)
            .toList(),
        request -> identify(request, callers::byCertificate),
        Refusals::render);
  }

  // It has no root: the CA's service calls it.
  private Adapter statuses() {
    return new Adapter(
        List.of(),
        new CertificateRoutes(services).all(),
        request -> identify(request, client -> allowLists.caller(AllowList.CA, client)),
        Failures::asText);
  }

  private Caller identify(Request request, Function<Client, Optional<Caller>> byCertificate) {
    if (Callers.hasToken(request)) {
      return callers.identify(request);
    }
    // A browser shows its client certificate on behalf of any page.
    if (!request.header("origin").isEmpty()) {
      throw new Problem(401, "A request from a web page needs a token");
    }
    Client client = request.client();
    String why =
        client.authenticated() ? "The certificate " + client.name() + " is not allowed here. " : "";
    return byCertificate
        .apply(client)
        .orElseThrow(
            () -> new Problem(401, why + "Send a token in X-Authentication, never in the URL"));
  }
}
