package flyloft.signin;

import flyloft.access.AccessSettings;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.config.Trust;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What the {@code access} block says of signing in. A way that is not set up is empty.
 *
 * @param redirectLifetime how long a browser may stay away at its provider
 */
public record SignInSettings(
    AccessSettings access,
    Throttle.Limits limits,
    Duration groupLifetime,
    Duration redirectLifetime,
    Optional<LdapSettings> ldap,
    Optional<Oidc> oidc,
    Optional<GitHub> github) {

  public static SignInSettings from(Settings settings) {
    Duration groupLifetime = settings.duration("access.group-lifetime");
    Optional<LdapSettings> ldap = LdapSettings.from(settings);
    if (ldap.isPresent() && ldap.get().recheckInterval().compareTo(groupLifetime) >= 0) {
      throw new SettingException(
          "access.ldap.recheck-interval", "give less than access.group-lifetime");
    }
    return new SignInSettings(
        AccessSettings.from(settings),
        new Throttle.Limits(
            settings.number("access.throttle.per-user", 1, 1_000_000),
            settings.number("access.throttle.per-address", 1, 1_000_000),
            settings.duration("access.throttle.window")),
        groupLifetime,
        settings.duration("access.redirect-lifetime"),
        ldap,
        Oidc.from(settings),
        GitHub.from(settings));
  }

  /** For a start: also tries the CA files, which are otherwise read only where they are used. */
  public static SignInSettings checked(Settings settings) {
    for (String block : List.of("access.ldap", "access.oidc", "access.github")) {
      Trust.from(settings, block).check();
    }
    return from(settings);
  }

  /** A setting that {@code because} makes necessary. */
  static String required(Settings settings, String name, String because) {
    return settings
        .optionalText(name)
        .filter(text -> !text.isBlank())
        .orElseThrow(() -> new SettingException(name, "give it, since " + because + " is set"));
  }

  static Duration timeout(Settings settings, String block) {
    Duration timeout = settings.duration(block + ".timeout");
    if (timeout.compareTo(Duration.ofMinutes(5)) > 0) {
      throw new SettingException(block + ".timeout", "give 5m or less");
    }
    return timeout;
  }
}
