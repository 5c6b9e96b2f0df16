package flyloft.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.http.Json;
import flyloft.listen.ListenSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The {@code deploy} block.
 *
 * @param fingerprints in upper case, with colons
 */
public record DeploySettings(
    boolean enabled,
    String remote,
    Path dir,
    Optional<String> user,
    String r10k,
    ObjectNode r10kSettings,
    Optional<Path> keyFile,
    Optional<Path> knownHostsFile,
    Duration timeout,
    List<String> protectedEnvironments,
    List<String> ignoredBranches,
    Duration retention,
    Optional<String> webhookSecret,
    List<String> allow,
    List<String> fingerprints,
    ListenSettings listen) {
  private static final int SHORTEST_SECRET = 16;

  public DeploySettings {
    if (enabled && remote.isBlank()) {
      throw new SettingException("deploy.remote", "give the control repository's URL");
    }
    if (webhookSecret.filter(secret -> secret.length() < SHORTEST_SECRET).isPresent()) {
      throw new SettingException(
          "deploy.webhook-secret", "give " + SHORTEST_SECRET + " characters or more");
    }
    if (r10kSettings.has("sources") || r10kSettings.has("cachedir")) {
      throw new SettingException(
          "deploy.r10k-settings", "leave out sources and cachedir, which Flyloft sets");
    }
    if (ignoredBranches.contains("")) {
      throw new SettingException("deploy.ignored-branches", "an empty start would fit them all");
    }
  }

  public static DeploySettings from(Settings settings) {
    String more = "deploy.r10k-settings";
    return new DeploySettings(
        settings.flag("deploy.enabled"),
        settings.optionalText("deploy.remote").orElse(""),
        settings.optionalPath("deploy.dir").orElse(settings.path("data-dir").resolve("deploy")),
        settings.optionalText("deploy.user"),
        settings.text("deploy.r10k"),
        Json.MAPPER.valueToTree(
            settings.read(more, "a block", config -> config.getObject(more).unwrapped())),
        sshFile(settings, "deploy.ssh.key-file"),
        sshFile(settings, "deploy.ssh.known-hosts-file"),
        settings.duration("deploy.timeout"),
        settings.texts("deploy.protected-environments"),
        settings.texts("deploy.ignored-branches"),
        settings.duration("deploy.retention"),
        settings.optionalText("deploy.webhook-secret"),
        settings.texts("deploy.allow"),
        settings.texts("deploy.allow-fingerprints").stream()
            .map(DeploySettings::fingerprint)
            .toList(),
        ListenSettings.from(settings, "deploy.listen"));
  }

  // It passes through git's shell, and then ssh's own quoting and expansions.
  private static Optional<Path> sshFile(Settings settings, String name) {
    Optional<Path> file = settings.optionalPath(name);
    if (file.filter(path -> !path.toString().matches("[\\w./@+-]+")).isPresent()) {
      throw new SettingException(name, "give a path of letters, digits and . _ / @ + -");
    }
    return file;
  }

  private static String fingerprint(String given) {
    String digits = given.strip().replace(":", "").toUpperCase(Locale.ROOT);
    if (!digits.matches("[0-9A-F]{64}")) {
      throw new SettingException(
          "deploy.allow-fingerprints", "give SHA-256 fingerprints, as 32 pairs of hex digits");
    }
    return digits.replaceAll("..(?!$)", "$0:");
  }

  /** The environment of a branch, named as r10k names it. Empty if it is none. */
  public Optional<String> environmentOf(String branch) {
    return Optional.of(branch.replaceAll("\\W", "_"))
        .filter(Change::isEnvironment)
        .filter(name -> ignoredBranches.stream().noneMatch(branch::startsWith));
  }

  public boolean protects(String environment) {
    return protectedEnvironments.contains(environment);
  }
}
