package flyloft.cli;

import static java.util.stream.Collectors.joining;

import flyloft.audit.Actor;
import flyloft.backup.Restore;
import flyloft.backup.Restore.InPlace;
import flyloft.backup.Restore.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code puppetserver flyloft restore} */
@Command(
    name = "restore",
    description = "Puts a backup's database and key in place. Stop every server first.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RestoreCommand implements Callable<Integer> {
  private static final String WARNING =
      """
      All that happened since then is lost:
        Certificates that were revoked since are trusted again. Revoke them again.
        Certificates that were signed since still work, but the CA has no record of them.
        Users and tokens that were removed or used up since work again.
      """;

  @ParentCommand private Main main;
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "What the backup command wrote.")
  private Path file;

  @Option(
      names = "--replace",
      description = "Goes on if there is data or another key. Both are kept under other names.")
  private boolean replace;

  @Override
  public Integer call() throws IOException {
    InPlace inPlace = replace ? InPlace.SET_ASIDE : InPlace.REFUSE;
    Outcome outcome = new Restore(main.settings(), Actor.atTerminal(), inPlace).from(file);
    PrintWriter out = command.commandLine().getOut();
    out.println("Restored the database as of " + outcome.manifest().takenAt() + ".");
    out.print(WARNING);
    list(out, "These jobs were open, and are ended", outcome.givenUp().jobs());
    list(out, "These schedules were due, and are passed over", outcome.givenUp().schedules());
    list(out, "These environments go back to the code they had then", outcome.environments());
    outcome
        .writtenKey()
        .ifPresent(key -> out.println("Wrote " + key + ". Every other server needs a copy."));
    outcome.keptKey().ifPresent(key -> out.println("The key that was there is kept as " + key));
    outcome
        .keptSchema()
        .ifPresent(name -> out.println("The data that was there is kept in the schema " + name));
    out.flush();
    return 0;
  }

  private static void list(PrintWriter out, String heading, List<?> items) {
    if (!items.isEmpty()) {
      out.println(heading + ": " + items.stream().map(String::valueOf).collect(joining(", ")));
    }
  }
}
