package flyloft.console;

import flyloft.config.Settings;

/** Reads the {@code console} block as a start does, and starts nothing. */
public final class ConsoleBlock {
  private ConsoleBlock() {}

  public static void read(Settings settings) {
    ConsoleSettings.from(settings);
  }
}
