package flyloft.adapters.pe;

import flyloft.config.Settings;

/** Reads the {@code puppet-enterprise.install} block as a start does, and starts nothing. */
public final class InstallBlock {
  private InstallBlock() {}

  public static void read(Settings settings) {
    InstallSettings.from(settings);
  }
}
