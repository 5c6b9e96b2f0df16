package flyloft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.Ca;
import flyloft.ca.store.SecretStore;
import flyloft.http.Problem;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca secret} */
@Command(
    name = "secret",
    description = "Credentials that outside checks refer to by name. They rest encrypted.",
    subcommands = {
      CaSecretsCommand.Put.class,
      CaSecretsCommand.Show.class,
      CaSecretsCommand.Delete.class
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaSecretsCommand {
  private static final int MAX_BYTES = 64 << 10;

  @Command(name = "set", description = "Reads the value from standard input.")
  static final class Put extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) throws IOException {
      if (!name.matches("[\\w.-]{1,100}")) {
        throw wrongUsage("A secret's name is letters, digits, dots, dashes and underscores");
      }
      byte[] given = System.in.readNBytes(MAX_BYTES + 1);
      String value = new String(given, UTF_8).strip();
      if (value.isEmpty() || given.length > MAX_BYTES) {
        throw Problem.invalid("Give from 1 to " + MAX_BYTES + " bytes on standard input");
      }
      ca.database().inTransaction(db -> ca.secrets().set(db, ACTOR, name, value));
    }
  }

  @Command(name = "list", description = "Lists their names.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      ca.database().query(SecretStore::names).forEach(out()::println);
    }
  }

  @Command(name = "delete", description = "Removes one.")
  static final class Delete extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.database().inTransaction(db -> ca.secrets().delete(db, ACTOR, name));
    }
  }
}
