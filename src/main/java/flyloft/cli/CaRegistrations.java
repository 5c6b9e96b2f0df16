package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.store.RegistrationStore;
import flyloft.ca.store.RegistrationStore.Registration;
import flyloft.ca.x509.Names;
import flyloft.http.Problem;
import java.time.Duration;
import java.time.Instant;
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
      Instant end = Instant.now().plus(life);
      List<Registration> all =
          names.stream()
              .map(name -> new Registration(space(ca).name(), Names.checkCertname(name), end))
              .toList();
      ca.database().inTransaction(db -> all.forEach(one -> RegistrationStore.put(db, one)));
    }
  }

  @Command(name = "list", description = "Lists the names that have not enrolled yet.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      table(
          "NAME SPACE EXPIRES",
          ca.database().query(RegistrationStore::list).stream()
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
      if (!ca.database().query(db -> RegistrationStore.delete(db, spaceName, name))) {
        throw Problem.notFound(name + " is not registered");
      }
    }
  }
}
