package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.authority.Chain;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.cadir.CadirImport;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Moving in, and moving out. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaTransfer {
  private CaTransfer() {}

  @Command(
      name = "import",
      description =
          "Takes in a stock CA directory, which stays as it is, or a CA that has signed nothing yet.")
  static final class Import extends CaAction.InSpace {
    @Parameters(arity = "0..1", paramLabel = "CADIR")
    private Optional<Path> directory;

    @Option(names = "--cert-bundle", paramLabel = "FILE", description = "In place of CADIR.")
    private Optional<Path> bundle;

    @Option(names = "--private-key", paramLabel = "FILE", description = "With --cert-bundle.")
    private Optional<Path> key;

    @Option(names = "--crl-chain", paramLabel = "FILE", description = "With --cert-bundle.")
    private Optional<Path> crls;

    @Override
    void run(Ca ca) {
      if (directory.isPresent() && bundle.or(() -> key).or(() -> crls).isEmpty()) {
        Cadir cadir = Cadir.in(directory.get());
        CadirImport.Summary summary =
            ca.authorities()
                .change(
                    (db, all) ->
                        CadirImport.run(
                            db, ACTOR, ca.authorities(), ca.requests(), cadir, spaceName));
        out()
            .printf(
                "Imported %d certificates and %d requests%n",
                summary.certificates(), summary.requests());
      } else if (directory.isEmpty() && bundle.isPresent() && key.isPresent()) {
        Chain chain =
            Chain.of(
                Cadir.read(bundle.get()),
                bundle.get().toString(),
                List.of(Keys.parse(Cadir.read(key.get()), key.get().toString())),
                Pem.crls(crls.map(Cadir::read).orElse(""), "--crl-chain"));
        ca.founding().adopt(ACTOR, spaceName, chain);
      } else {
        throw wrongUsage("Give either CADIR, or --cert-bundle and --private-key");
      }
      CaSetup.describe(out(), space(ca));
    }
  }

  @Command(name = "export", description = "Writes a CA directory that a stock server starts from.")
  static final class Export extends CaAction.InSpace {
    @Parameters(paramLabel = "CADIR", description = "A directory that is new or empty.")
    private Path directory;

    @Override
    void run(Ca ca) throws IOException {
      for (String name : ca.export().run(ACTOR, spaceName, directory)) {
        err().println("Left out the request of " + name + ", which holds a token");
      }
      out().println("Wrote " + directory + ". It holds the CA's keys in the clear.");
    }
  }
}
