package flyloft.adapters.stagehand;

import flyloft.access.AddressRanges;
import flyloft.access.Caller;
import flyloft.config.Settings;
import java.util.List;

/**
 * The block flyloft.stagehand.
 *
 * @param encAllow may call the ENC without credentials
 * @param revealTo users. It is no permission, so that {@code *} alone reads no secret back.
 */
public record StagehandSettings(
    boolean enabled, AddressRanges encAllow, List<String> revealTo, boolean revealToEncAllow) {

  public static StagehandSettings from(Settings settings) {
    return new StagehandSettings(
        settings.flag("stagehand.enabled"),
        AddressRanges.from(settings, "stagehand.enc-allow"),
        settings.texts("stagehand.reveal-to"),
        settings.flag("stagehand.reveal-to-enc-allow"));
  }

  /** Only a caller from {@code encAllow} is no user. */
  boolean reveals(Caller caller) {
    String user = caller.user();
    return user == null ? revealToEncAllow : revealTo.stream().anyMatch(user::equalsIgnoreCase);
  }
}
