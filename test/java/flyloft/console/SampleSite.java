package flyloft.console;

import flyloft.access.Permission;
import flyloft.db.TestPostgres;
import java.util.regex.Pattern;

/**
 * One console for all the tests in a JVM, with something on every page. Tests only read it: one
 * that writes has a {@link TestConsole} of its own.
 */
public final class SampleSite {
  /** Stands wherever users' text can. No page may hold it as it is. */
  public static final String MARKUP = "<img src=x onerror=alert(1)>";

  public static final TestConsole CONSOLE =
      new TestConsole(TestPostgres.settings("console.banner: \"Sample data\""));

  public static final Visitor ADMIN = CONSOLE.user("ann", "*");

  /** Has each permission that takes a rule, for the nodes whose names begin with db. */
  public static final Visitor LIMITED =
      CONSOLE.user(
          "dana",
          Permission.listed().stream()
              .filter(Permission::takesRule)
              .map(permission -> permission + " if name ~ ^db")
              .toArray(String[]::new));

  /** Finds the name of any node outside {@link #LIMITED}'s grants. */
  public static final Pattern OTHERS_NODE = Pattern.compile("(web|app|cache)\\d\\d");

  static {
    SampleFleet.commands(Integer.getInteger("flyloft.days", 1)).forEach(CONSOLE::apply);
    addOddNode();
    SampleHistory.add(CONSOLE.api, ADMIN.session());
  }

  /** A copy of a sample node, with markup in its name, its facts, its titles and its log. */
  private static void addOddNode() {
    for (SampleFleet.Command command : SampleFleet.commands(0)) {
      if (command.certname().equals("web01.sample.test")) {
        String payload =
            command
                .payload()
                .replace("web01.sample.test", MARKUP)
                .replaceAll(
                    "web01|nginx|MaxAuthTries|sshd_config|production|Debian|9f2c41a", MARKUP)
                .replace(
                    "\"sample_data\": true",
                    "\"motd\": \"%s\", \"%1$s\": 1, \"formula\": \"=1+1\"".formatted(MARKUP));
        CONSOLE.apply(new SampleFleet.Command(command.name(), command.version(), MARKUP, payload));
      }
    }
  }

  private SampleSite() {}
}
