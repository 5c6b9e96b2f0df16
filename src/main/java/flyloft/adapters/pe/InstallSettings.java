package flyloft.adapters.pe;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Map;

/**
 * The {@code puppet-enterprise.install} block.
 *
 * @param values what the scripts are told, by the name of its placeholder; empty where not set
 */
public record InstallSettings(boolean enabled, Map<String, String> values) {
  static final String HOST_NAME = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}";
  private static final String BLOCK = "puppet-enterprise.install.";
  private static final String URL = "https?://[\\p{Graph}&&[^'\"`\\\\#]]+";

  public static InstallSettings from(Settings settings) {
    String apt =
        text(settings, "apt.source", URL + "( [\\w./{}+-]+)+", "a URL, a suite and components");
    String yum = text(settings, "yum.url", URL, "a URL");
    String msi = text(settings, "msi.url", URL, "a URL");
    String digest = text(settings, "msi.sha256", "\\p{XDigit}{64}", "64 hex digits");
    if (!msi.isEmpty() && digest.isEmpty()) {
      throw new SettingException(BLOCK + "msi.sha256", "give the digest of the file at msi.url");
    }
    return new InstallSettings(
        settings.flag(BLOCK + "enabled"),
        Map.of(
            "SERVER",
            text(settings, "server", HOST_NAME, "a host's name"),
            "PACKAGE",
            text(settings, "package", "\\w[\\w.+:=~-]*", "a package's name"),
            "APT_SOURCE",
            apt,
            "APT_KEY",
            apt.isEmpty() ? "" : key(settings, "apt.key-file"),
            "YUM_URL",
            yum,
            "YUM_KEY",
            yum.isEmpty() ? "" : key(settings, "yum.key-file"),
            "MSI_URL",
            msi,
            "MSI_SHA256",
            digest));
  }

  private static String text(Settings settings, String name, String form, String wanted) {
    String value = settings.optionalText(BLOCK + name).orElse("");
    if (!value.isEmpty() && !value.matches(form)) {
      throw new SettingException(BLOCK + name, "give " + wanted);
    }
    return value;
  }

  // Anyone may fetch the scripts, so nothing but a public key is taken from the file.
  private static String key(Settings settings, String name) {
    String wanted =
        "give a file with the repository's public key, as 'gpg --export --armor' writes it";
    Path file =
        settings
            .optionalPath(BLOCK + name)
            .orElseThrow(() -> new SettingException(BLOCK + name, wanted));
    try {
      String keys = InstallScripts.blocks(file, "PGP PUBLIC KEY BLOCK");
      if (keys.isEmpty()) {
        throw new SettingException(BLOCK + name, wanted);
      }
      return keys;
    } catch (IOException e) {
      throw new SettingException(BLOCK + name, "cannot read " + file + ": " + e);
    }
  }
}
