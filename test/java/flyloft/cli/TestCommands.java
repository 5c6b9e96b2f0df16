package flyloft.cli;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs {@code puppetserver flyloft} in this process. */
public final class TestCommands {
  private TestCommands() {}

  /** Returns the exit status, a space, and all that was printed. */
  public static String run(String... arguments) {
    StringWriter printed = new StringWriter();
    PrintWriter writer = new PrintWriter(printed);
    return Main.commandLine().setOut(writer).setErr(writer).execute(arguments) + " " + printed;
  }
}
