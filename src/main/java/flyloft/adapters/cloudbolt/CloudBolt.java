package flyloft.adapters.cloudbolt;

import flyloft.access.AddressRanges;
import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.adapters.pe.CertificateRoutes;
import flyloft.api.Adapter;
import flyloft.api.Adapter.Operation;
import flyloft.api.Route;
import flyloft.audit.Actor;
import flyloft.endpoints.Services;
import flyloft.http.Failures;
import flyloft.http.Problem;
import flyloft.http.Request;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The adapter for the older setting. The newer one calls only Puppet Server's own routes. */
public final class CloudBolt {
  private final Callers callers;
  private final AddressRanges addresses;
  private final String user;

  private CloudBolt(Services services, CloudBoltSettings settings) {
    callers = new Callers(services.database());
    addresses = settings.addresses();
    user = settings.user();
  }

  /** Empty unless it is switched on. */
  public static Optional<Adapter> adapter(Services services) {
    CloudBoltSettings settings = CloudBoltSettings.from(services.settings());
    CloudBolt cloudBolt = new CloudBolt(services, settings);
    List<String> environments = settings.environments();
    List<Operation> operations =
        Stream.of(
                new CertificateRoutes(services)
                    .all().stream().map(CloudBolt::inAnEnvironment).toList(),
                new EnrolmentRoutes(services).all(),
                new DiscoveryRoutes(services).all())
            .flatMap(List::stream)
            .toList();
    // Not the environment itself, which may be named like one of the host's own paths.
    List<String> roots =
        operations.stream()
            .map(operation -> operation.route().segments().get(1))
            .distinct()
            .flatMap(noun -> environments.stream().map(name -> "/" + name + "/" + noun))
            .toList();
    return Optional.of(new Adapter(roots, operations, cloudBolt::identify, Failures::asText))
        .filter(unused -> settings.enabled());
  }

  private static Operation inAnEnvironment(Operation current) {
    Route route = current.route();
    String path = route.path().replace("/puppet-ca/v1", "/{environment}");
    return new Route(
            route.method(), path, route.permission(), route.summary(), route.limitable(), "")
        .adapts(current.handler());
  }

  /** A token or a user's certificate counts before the address. */
  private Caller identify(Request request) {
    String address = request.client().address();
    if (Callers.hasToken(request) || !addresses.contains(address)) {
      return callers.identify(request);
    }
    return callers.byCertificate(request.client()).orElseGet(() -> byAddress(address));
  }

  private Caller byAddress(String address) {
    return callers
        .onBehalfOf(user, "address")
        .map(it -> new Caller(new Actor(user, "address", address), user, null, it.grants()))
        .orElseThrow(
            () -> new Problem(403, "flyloft.cloudbolt.legacy.user names no user who is enabled"));
  }
}
