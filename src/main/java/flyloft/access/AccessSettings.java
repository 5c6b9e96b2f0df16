package flyloft.access;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;

/** The lifetimes in the {@code access} block. */
public record AccessSettings(
    Duration tokenLifetime, Duration maxTokenLifetime, Duration sessionLifetime) {

  public static AccessSettings from(Settings settings) {
    Duration usual = settings.duration("access.token-lifetime");
    Duration longest = settings.duration("access.max-token-lifetime");
    if (usual.compareTo(longest) > 0) {
      throw new SettingException(
          "access.token-lifetime", "give no more than access.max-token-lifetime");
    }
    return new AccessSettings(usual, longest, settings.duration("access.session-lifetime"));
  }
}
