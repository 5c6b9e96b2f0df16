package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.store.InfraStore;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca infra} */
@Command(
    name = "infra",
    description =
        "The names that the infrastructure CRL covers, as infra_inventory.txt holds them.",
    subcommands = {CaInfra.Add.class, CaInfra.Show.class, CaInfra.Delete.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaInfra {
  @Command(name = "add", description = "Adds names.")
  static final class Add extends CaAction {
    @Parameters(arity = "1..*", paramLabel = "NAME")
    private List<String> names;

    @Override
    void run(Ca ca) {
      ca.crls().addInfraNodes(ACTOR, names);
    }
  }

  @Command(name = "list", description = "Lists them.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      ca.database().query(InfraStore::names).forEach(out()::println);
    }
  }

  @Command(name = "delete", description = "Removes a name.")
  static final class Delete extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.crls().removeInfraNode(ACTOR, name);
    }
  }
}
