package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.store.RegistrationStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca registration} */
@Command(
    name = "registration",
    description = "Names whose next request is signed at once.",
    subcommands = {
      CaRegistrations.Add.class,
      CaRegistrations.Show.class,
      CaRegistrations.Delete.class
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaRegistrations {
  @Command(name = "add", description = "Registers names, each for one certificate.")
  static final class Add extends CaAction.InSpace {
    @Parameters(arity = "1..*", paramLabel = "NAME")
    private List<String> names;

    @Option(names = "--ttl", converter = Life.class, description = "Default: 7d.")
    private Duration life = Duration.ofDays(7);

    @Override
    void run(Ca ca) {
      ca.registrations().add(ACTOR, space(ca), names, life);
    }
  }

  @Command(name = "list", description = "Lists the names that have not enrolled yet.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      table(
          "NAME SPACE EXPIRES",
          ca
              .database()
              .query(
                  db ->
                      RegistrationStore.list(
                          db,
                          List.copyOf(ca.authorities().current().spaces().keySet()),
                          "",
                          Integer.MAX_VALUE))
              .stream()
              .map(
                  it ->
                      List.<Object>of(
                          it.name(), it.space(), it.expiresAt().truncatedTo(ChronoUnit.SECONDS)))
              .toList());
    }
  }

  @Command(name = "delete", description = "Withdraws a registration.")
  static final class Delete extends CaAction.InSpace {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.registrations().delete(ACTOR, space(ca), name);
    }
  }
}
