package flyloft.cli;

import flyloft.ca.Ca;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca authority} */
@Command(
    name = "authority",
    description = "The CA certificates of all spaces, and their keys.",
    subcommands = {CaAuthorities.Revoke.class, CaAuthorities.Delete.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaAuthorities {
  @Command(name = "revoke", description = "Puts one that no longer signs on its parent's CRL.")
  static final class Revoke extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.upkeep().revoke(ACTOR, name);
    }
  }

  @Command(
      name = "delete",
      description = "Destroys one that no space and no child uses, with its key.")
  static final class Delete extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.upkeep().delete(ACTOR, name);
    }
  }
}
