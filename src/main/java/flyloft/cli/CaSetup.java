package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.authority.Authority;
import flyloft.ca.authority.Founding;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that give a space its CA, or give that CA more time. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaSetup {
  private CaSetup() {}

  static final class KeyOptions {
    @Option(names = "--key-type", paramLabel = "rsa|ec", description = "Default: rsa.")
    private String algorithm = "rsa";

    @Option(
        names = "--key-size",
        paramLabel = "BITS",
        description = "Default: 4096, or 256 for ec.")
    private Optional<Integer> bits;

    KeyType type() {
      return new KeyType(algorithm, bits.orElse(algorithm.equals("ec") ? 256 : 4096));
    }
  }

  /** The options of a new signing CA. */
  static final class PlanOptions {
    @Mixin private KeyOptions key;

    @Option(names = "--ca-name", paramLabel = "TEXT", description = "The CA's common name.")
    private Optional<String> name;

    @Option(names = "--ttl", converter = CaAction.Life.class, description = "Default: 15y.")
    private Duration life = Founding.DEFAULT_LIFE;

    @Option(
        names = "--parent",
        paramLabel = "AUTHORITY",
        description = "Signs with this authority, in place of a new root.")
    private Optional<String> parent;

    Founding.Plan plan(String space) {
      return new Founding.Plan(name.orElse(defaultName(space)), key.type(), life, parent);
    }
  }

  // No two authorities may have the same name.
  private static String defaultName(String space) {
    return "Puppet CA: " + space + " " + Long.toHexString(Instant.now().toEpochMilli());
  }

  static void describe(PrintWriter out, Space space) {
    for (Authority authority : space.chain()) {
      out.printf(
          "%s: %s, until %s%n",
          authority.name(),
          authority.certificate().getSubject(),
          Certificates.expiry(authority.certificate()));
    }
  }

  @Command(
      name = "init",
      description = "Makes a root and an intermediate CA, for agents or for a new space.")
  static final class Init extends CaAction.InSpace {
    @Mixin private PlanOptions options;

    @Override
    void run(Ca ca) {
      describe(out(), ca.founding().create(ACTOR, spaceName, options.plan(spaceName)));
    }
  }

  @Command(
      name = "csr",
      description =
          "Prints a request for an outside root to sign: for the CA's key, or else for a new one.")
  static final class Request extends CaAction.InSpace {
    @Mixin private KeyOptions key;

    @Option(names = "--ca-name", paramLabel = "TEXT", description = "A new CA's common name.")
    private Optional<String> name;

    @Override
    void run(Ca ca) {
      out()
          .print(
              ca.founding()
                  .request(ACTOR, spaceName, name.orElse(defaultName(spaceName)), key.type()));
    }
  }

  @Command(
      name = "install",
      description = "Takes the certificate that an outside root gave for ca csr.")
  static final class Install extends CaAction.InSpace {
    @Option(
        names = "--cert-bundle",
        required = true,
        paramLabel = "FILE",
        description = "The new certificate, and each above it.")
    private Path bundle;

    @Option(names = "--crl-chain", paramLabel = "FILE", description = "The CRL of each outside CA.")
    private Optional<Path> crlFile;

    @Override
    void run(Ca ca) {
      var crls = Pem.crls(crlFile.map(Cadir::read).orElse(""), "--crl-chain");
      describe(
          out(),
          ca.founding()
              .installSigned(ACTOR, spaceName, Cadir.read(bundle), bundle.toString(), crls));
    }
  }

  @Command(
      name = "extend",
      description = "Gives the CA's certificates a new end. No agent enrols again.")
  static final class Extend extends CaAction.InSpace {
    @Option(names = "--ttl", converter = Life.class, description = "From now. Default: 15y.")
    private Duration life = Founding.DEFAULT_LIFE;

    @Option(
        names = "--root-key",
        paramLabel = "FILE",
        description = "The root's key, if Flyloft does not hold it. It is not kept.")
    private Optional<Path> rootKey;

    @Override
    void run(Ca ca) {
      var lent = rootKey.map(file -> Keys.parse(Cadir.read(file), file.toString()));
      describe(out(), ca.upkeep().extend(ACTOR, spaceName, life, lent));
      out()
          .println(
              "Now reload each server. Puppet 7 agents need the new bundle: see Expiry in docs/ca.md.");
    }
  }
}
