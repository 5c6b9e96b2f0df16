package flyloft.notify;

import flyloft.archive.ClientTls;
import flyloft.config.Settings;
import flyloft.notify.Receiver.Format;
import flyloft.notify.Receiver.Limits;
import flyloft.puppet.PuppetSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puppet's own {@code reports = http} and {@code reporturl}, as a receiver. */
public final class ReportUrl {
  static final String NAME = "reporturl";

  private ReportUrl() {}

  /** The URL, if Flyloft does the {@code http} processor's work. */
  public static Optional<URI> takenOver(Settings settings, PuppetSettings puppet) {
    boolean wanted =
        settings.flag("notify.enabled")
            && settings.flag("notify.reporturl")
            && settings.flag("inventory.enabled")
            && puppet.hasStock("report", "processor")
            && puppet.reportProcessors().contains("http");
    return wanted ? Target.url(puppet.get("reporturl")) : Optional.empty();
  }

  static Optional<Receiver> receiver(Settings settings, PuppetSettings puppet) {
    Limits limits = Limits.from(settings, "notify."::concat);
    Duration timeout = NotifySettings.timeout(settings, "notify.timeout");
    return takenOver(settings, puppet)
        .map(url -> new Target(url, login(url), Optional.empty(), tls(puppet), timeout))
        .map(
            to ->
                new Receiver(NAME, Set.of(Topic.REPORT), Format.YAML, RunFilter.NONE, to, limits));
  }

  // Puppet does not unescape these either.
  private static Map<String, String> login(URI url) {
    String login = url.getRawUserInfo();
    return login != null && login.contains(":")
        ? Map.of("Authorization", Target.basicAuth(login))
        : Map.of();
  }

  private static ClientTls tls(PuppetSettings puppet) {
    boolean system = puppet.isOn("report_include_system_store");
    List<Path> authorities = new ArrayList<>(List.of(puppet.path("localcacert")));
    if (system && !puppet.get("ssl_trust_store").isEmpty()) {
      authorities.add(puppet.path("ssl_trust_store"));
    }
    return new ClientTls(
        Optional.of(new ClientTls.Identity(puppet.path("hostcert"), puppet.path("hostprivkey"))),
        authorities,
        system);
  }
}
