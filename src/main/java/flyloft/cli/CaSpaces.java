package flyloft.cli;

import flyloft.access.Permission;
import flyloft.access.Teams;
import flyloft.ca.Ca;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca space} */
@Command(
    name = "space",
    description = "Namespaces with a CA of their own. ca init --space NAME makes one.",
    subcommands = {CaSpaces.Move.class, CaSpaces.Delete.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaSpaces {
  @Command(name = "move", description = "Gives a space a new signer. Its certificates stay good.")
  static final class Move extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Mixin private CaSetup.PlanOptions options;

    @Override
    void run(Ca ca) {
      CaSetup.describe(out(), ca.founding().move(ACTOR, name, options.plan(name)));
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
      ca.upkeep()
          .deleteSpace(
              ACTOR,
              name,
              db -> Teams.forgetObject(db, ACTOR, Permission.CERTIFICATES_READ.objectKind(), name));
    }
  }
}
