package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.db.Server;
import flyloft.db.ServerStore;
import flyloft.hiera.Hiera;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code puppetserver flyloft key} */
@Command(
    name = "key",
    description = "Rotates the encryption key. See docs/high-availability.md.",
    subcommands = {KeyCommand.Show.class, KeyCommand.Rotate.class, KeyCommand.Retire.class})
final class KeyCommand {
  @Command(
      name = "status",
      description = "Shows the keys that open the database, and each server's.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      Keyring keyring = ca.keyring();
      out().println(keyring.file() + " holds " + keyring.fileKeyId());
      out().println("The database accepts " + String.join(", ", keyring.acceptedKeyIds()));
      table(
          "SERVER KEY STATE",
          ca.database().query(ServerStore::list).stream()
              .map(it -> List.of(it.name(), it.fileKeyId(), it.up() ? "up" : "down"))
              .toList());
    }
  }

  @Command(
      name = "rotate",
      description = "Puts a new key in this server's key file. The old one still works.")
  static final class Rotate extends CaAction {
    @Override
    void run(Ca ca) {
      ca.keyring().rotateFile(ACTOR);
      out().println(ca.keyring().file() + " now holds " + ca.keyring().fileKeyId() + ".");
      out()
          .println(
              "Back it up, copy it to every other server, and then run: puppetserver flyloft key retire");
    }
  }

  @Command(
      name = "retire",
      description =
          "Shuts out every key but this server's, and encrypts the CA's and Hiera's secrets anew.")
  static final class Retire extends CaAction {
    @Override
    void run(Ca ca) {
      String id = ca.keyring().fileKeyId();
      List<String> behind =
          ca.database().query(ServerStore::list).stream()
              .filter(server -> server.up() && !server.fileKeyId().equals(id))
              .map(Server::name)
              .toList();
      if (!behind.isEmpty()) {
        throw Problem.invalid(
            "These servers have another key: %s. Copy %s to them; each reports its key every 10 seconds"
                .formatted(String.join(", ", behind), ca.keyring().file()));
      }
      ca.keyring().retireOtherKeys(ACTOR);
      ca.reseal(ACTOR);
      Hiera.reseal(ca.database(), ca.keyring());
      out().println("Only " + id + " opens the database now.");
    }
  }
}
