package flyloft.cli;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.forwarding.ForwardingQueue;
import flyloft.forwarding.ForwardingSettings;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command on nodes and their data, whether or not any server is running. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class InventoryAction implements Callable<Integer> {
  @Spec private CommandSpec command;

  /** Returns the exit status. */
  abstract int run(Settings settings, Database database) throws IOException;

  /** Refuses wrong usage before Postgres is reached, or started. */
  void checkUsage() {}

  @Override
  public Integer call() throws IOException {
    checkUsage();
    Settings settings = ((Main) command.root().userObject()).settings();
    try (Database database = Database.visit(settings)) {
      return run(settings, database);
    } finally {
      out().flush();
    }
  }

  /** Its writes are queued for forwarding, as a server's are. */
  static Inventory inventory(Settings settings, Database database) {
    return inventory(settings, database, ForwardingSettings.from(settings).urls());
  }

  static Inventory inventory(Settings settings, Database database, List<String> forwardTo) {
    Keyring keyring = Keyring.open(settings, database);
    return new Inventory(
        InventorySettings.from(settings),
        database,
        keyring,
        Clock.systemUTC(),
        new ForwardingQueue(forwardTo));
  }

  PrintWriter out() {
    return command.commandLine().getOut();
  }

  PrintWriter err() {
    return command.commandLine().getErr();
  }

  ParameterException wrongUsage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
