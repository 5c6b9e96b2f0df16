package flyloft.adapters.stagehand;

import flyloft.config.Settings;

/** Reads the {@code stagehand} block as a start does, and starts nothing. */
public final class StagehandBlock {
  private StagehandBlock() {}

  public static void read(Settings settings) {
    StagehandSettings.from(settings);
  }
}
