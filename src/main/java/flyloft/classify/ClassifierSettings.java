package flyloft.classify;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.config.Trust;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The block {@code classification}.
 *
 * @param encAlone whether the groups are left out
 */
public record ClassifierSettings(
    boolean enabled, Optional<Enc> enc, EncLimits limits, boolean encAlone, boolean lastGood) {
  private static final String ENC = "classification.enc";

  public static ClassifierSettings from(Settings settings) {
    EncLimits limits =
        new EncLimits(
            settings.duration(ENC + ".timeout"), (int) settings.bytes(ENC + ".max-size", 32 << 20));
    List<String> command = settings.texts(ENC + ".command");
    Optional<Enc> http =
        settings.optionalText(ENC + ".url").map(url -> http(settings, url, limits));
    require(command.isEmpty() || http.isEmpty(), "command", "give either this or a url");
    require(
        command.isEmpty() || command.get(0).startsWith("/"),
        "command",
        "give a program's absolute path, and then its arguments");
    Optional<Enc> enc = command.isEmpty() ? http : Optional.of(new ProgramEnc(command, limits));
    boolean alone = settings.flag(ENC + ".alone");
    require(!alone || enc.isPresent(), "alone", "give a command or a url too");
    return new ClassifierSettings(
        settings.flag("classification.enabled"),
        enc,
        limits,
        alone,
        settings.flag(ENC + ".last-good"));
  }

  // The host is fixed, so that no certname can choose where the call goes.
  private static Enc http(Settings settings, String url, EncLimits limits) {
    String sample = url.replace(HttpEnc.CERTNAME, "x");
    require(
        url.matches("https?://[\\w.:\\[\\]-]+/.*\\{certname}.*")
            && sample.matches("(%\\p{XDigit}{2}|[\\p{Graph}&&[^%\"<>\\\\^`{|}]])+"),
        "url",
        "give an http or https URL without a login, with {certname} after the host");
    Trust trust = Trust.from(settings, ENC);
    try {
      return new HttpEnc(
          url,
          settings.headers(ENC + ".headers"),
          trust.sockets(),
          settings.flag(ENC + ".unknown-is-empty"),
          limits);
    } catch (IOException e) {
      throw new SettingException(
          trust.setting(), "give a readable file of PEM certificates (" + e + ")");
    }
  }

  private static void require(boolean holds, String name, String remedy) {
    if (!holds) {
      throw new SettingException(ENC + "." + name, remedy);
    }
  }
}
