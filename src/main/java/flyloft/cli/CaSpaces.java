package flyloft.cli;

import flyloft.ca.Ca;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca space} */
@Command(
    name = "space",
    description = "Namespaces with a CA of their own. ca init --space NAME makes one.",
    subcommands = {CaSpaces.Show.class, CaSpaces.Move.class, CaSpaces.Delete.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaSpaces {
  @Command(name = "list", description = "Lists them.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      table(
          "NAME SIGNER BUNDLE",
          ca.authorities().current().spaces().values().stream()
              .map(it -> List.of(it.name(), it.issuer().name(), String.join(",", it.chainNames())))
              .toList());
    }
  }

  @Command(name = "move", description = "Gives a space a new signer. Its certificates stay good.")
  static final class Move extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Mixin private CaSetup.PlanOptions options;

    @Override
    void run(Ca ca) {
      CaSetup.describe(out(), ca.founding().move(name, options.plan(name)));
    }
  }

  @Command(
      name = "delete",
      description = "Forgets a space and its certificates. Its authorities stay.")
  static final class Delete extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.upkeep().deleteSpace(name);
    }
  }
}
