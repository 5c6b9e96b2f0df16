package flyloft.notify;

import flyloft.config.Settings;

/** Lets tests in other packages read a receiver's settings without a database. */
public final class ReceiverBlocks {
  private ReceiverBlocks() {}

  public static void read(Settings settings, String name) {
    new ReceiverBlock(settings, name).read();
  }
}
