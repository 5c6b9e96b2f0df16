package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.authority.Authority;
import flyloft.ca.authority.Upkeep;
import flyloft.ca.x509.Certificates;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca authority} */
@Command(
    name = "authority",
    description = "The CA certificates of all spaces, and their keys.",
    subcommands = {
      CaAuthorities.Show.class,
      CaAuthorities.Revoke.class,
      CaAuthorities.Delete.class
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaAuthorities {
  @Command(name = "list", description = "Lists them.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      table(
          "NAME PARENT KEY STATE EXPIRES SUBJECT",
          ca.authorities().current().authorities().values().stream()
              .map(it -> columns(ca, it))
              .toList());
    }

    private static List<Object> columns(Ca ca, Authority authority) {
      return List.of(
          authority.name(),
          authority.parent().orElse("-"),
          authority.signer().isPresent() ? "held" : "elsewhere",
          ca.database().query(db -> Upkeep.isRevoked(db, authority)) ? "revoked" : "signed",
          Certificates.expiry(authority.certificate()),
          authority.certificate().getSubject());
    }
  }

  @Command(name = "revoke", description = "Puts one that no longer signs on its parent's CRL.")
  static final class Revoke extends CaAction {
    @Parameters(paramLabel = "NAME")
    private String name;

    @Override
    void run(Ca ca) {
      ca.upkeep().revoke(name);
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
      ca.upkeep().delete(name);
    }
  }
}
