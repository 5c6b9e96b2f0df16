package flyloft.cli;

import flyloft.audit.Actor;
import flyloft.backup.Backup;
import flyloft.backup.Manifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code puppetserver flyloft backup} */
@Command(
    name = "backup",
    description = "Writes the database and its key to one file. Servers may be running.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class BackupCommand implements Callable<Integer> {
  @ParentCommand private Main main;
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "A new file. It appears only once it is whole.")
  private Path file;

  @Option(names = "--without-key", description = "Leaves the key out, for you to keep elsewhere.")
  private boolean withoutKey;

  @Override
  public Integer call() throws IOException {
    Backup.Key key = withoutKey ? Backup.Key.LEFT_OUT : Backup.Key.INCLUDED;
    Manifest manifest = new Backup(main.settings(), Actor.atTerminal(), key).writeTo(file);
    PrintWriter out = command.commandLine().getOut();
    out.println("Wrote the database as of " + manifest.takenAt() + " to " + file + ".");
    out.println(
        withoutKey
            ? "Restoring it takes the key " + String.join(" or ", manifest.keyIds()) + "."
            : "It holds the key too, so whoever can read it has the CA and every secret.");
    out.flush();
    return 0;
  }
}
