package flyloft.ca;

import flyloft.ca.authority.Space;
import flyloft.ca.policy.Policies;
import flyloft.ca.x509.Durations;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.http.Problem;
import java.nio.file.Path;
import java.time.Duration;

/** The {@code ca} block. What the stock CA has a setting for stays in {@link StockSettings}. */
public record CaSettings(
    Duration crlLife,
    Duration expiryWarning,
    Duration autosignTimeout,
    int maxCsrSize,
    int maxPending,
    int anonymousPerMinute,
    boolean cleanDeactivatesNode,
    Policies policies,
    Path dataDir) {

  public static CaSettings from(Settings settings) {
    return new CaSettings(
        life(settings, "ca.crl-ttl"),
        life(settings, "ca.expiry-warning"),
        life(settings, "ca.autosign-timeout"),
        (int) settings.bytes("ca.limits.csr-size", 1 << 20),
        settings.number("ca.limits.pending-requests", 1, 1_000_000),
        settings.number("ca.limits.anonymous-per-minute", 1, 100_000_000),
        settings.flag("ca.clean-deactivates-node"),
        new Policies(settings, Space.AGENTS),
        settings.path("data-dir"));
  }

  // In Puppet's units, as HOCON has no years.
  private static Duration life(Settings settings, String name) {
    try {
      return Durations.parse(settings.text(name));
    } catch (Problem problem) {
      throw new SettingException(name, problem.getMessage());
    }
  }
}
