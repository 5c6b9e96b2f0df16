package flyloft.host;

import flyloft.adapters.deploy.DeployApi;
import flyloft.adapters.deploy.Health;
import flyloft.adapters.deploy.Webhook;
import flyloft.deploy.Deployer;
import flyloft.endpoints.Services;
import flyloft.http.Mount;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.listen.ListenSettings;
import flyloft.listen.Listener;
import flyloft.listen.Ports;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Wires what a server that deploys offers besides its adapters: its health, and extra ports. */
record DeployPorts(Services services, Deployer deployer, Monitoring monitoring) {
  List<Mount> mounts() {
    return new Health(deployer).adapter(Webhook.ROOT).mounts();
  }

  List<Listener> listeners(Ports ports) {
    ListenSettings listen = services.deploys().settings().listen();
    return Stream.of(
            ports
                .tls(listen, new DeployApi(services).adapter()::handle)
                .map(Listener::needingCertificate),
            ports.plain(listen, this::plain))
        .flatMap(Optional::stream)
        .toList();
  }

  private Response plain(Request request) {
    return request.path().equals("/metrics") && services.settings().flag("metrics.enabled")
        ? monitoring.scrape()
        : new Health(deployer).adapter("").handle(request);
  }

  void measure(PrometheusRegistry metrics) {
    GaugeWithCallback.builder()
        .name("flyloft_environments_behind")
        .help("Deployed environments that this server has yet to bring up to date")
        .callback(gauge -> gauge.call(deployer.behind()))
        .register(metrics);
  }
}
