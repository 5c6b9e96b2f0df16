package flyloft.classify;

import flyloft.config.Settings;

/** Reads the {@code classification} block as a start does, and starts nothing. */
public final class ClassifierBlock {
  private ClassifierBlock() {}

  public static void read(Settings settings) {
    ClassifierSettings.from(settings);
  }
}
