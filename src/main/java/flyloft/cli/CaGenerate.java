package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Ledger;
import flyloft.ca.policy.Policies;
import flyloft.ca.policy.Policy;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.PuppetOids;
import flyloft.ca.x509.Signer.Draft;
import flyloft.config.PrivateFiles;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CertificateHolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code puppetserver flyloft ca generate} */
@Command(
    name = "generate",
    description = "Makes a key and a certificate, with no server and no policy check.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaGenerate extends CaAction.InSpace {
  @Mixin private CaSetup.KeyOptions keyOptions;

  @Option(names = "--certname", required = true, paramLabel = "NAME")
  private String name;

  @Option(
      names = "--subject-alt-names",
      paramLabel = "LIST",
      description = "Such as a.example,IP:10.0.0.1")
  private String altNames = "";

  @Option(
      names = "--ca-client",
      description = "Adds pp_cli_auth, which opens the CA's admin routes.")
  private boolean caClient;

  @Option(names = "--ttl", converter = Life.class, description = "Default: 5y, or the space's ttl.")
  private Optional<Duration> life;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where NAME.pem and NAME.key go. Default: here.")
  private Path directory = Path.of("");

  @Override
  void run(Ca ca) throws IOException {
    Space space = space(ca);
    Path keyFile = directory.resolve(Names.checkCertname(name) + ".key");
    Path certificateFile = directory.resolve(name + ".pem");
    if (Files.exists(keyFile) || Files.exists(certificateFile)) {
      throw Problem.invalid(keyFile + " or " + certificateFile + " exists already");
    }
    PrivateKey key = keyOptions.type().generate();
    Draft draft = draft(ca.settings().policies(), key);
    // The key first, so that a directory that cannot be written costs no certificate.
    PrivateFiles.write(keyFile, Keys.pem(key));
    X509CertificateHolder certificate;
    try {
      certificate =
          ca.database().transaction(db -> Ledger.lock(db, ACTOR, space, name).generate(draft));
    } catch (Problem refusal) {
      Files.delete(keyFile);
      throw refusal;
    }
    PrivateFiles.write(certificateFile, Pem.text(certificate), "rw-r--r--");
    out().println("Wrote " + certificateFile + " and " + keyFile);
  }

  private Draft draft(Policies policies, PrivateKey key) {
    boolean forAgents = spaceName.equals(Space.AGENTS);
    Policy policy = forAgents ? policies.agents() : policies.of(spaceName).policy();
    List<Extension> extensions = new ArrayList<>(policy.profile());
    extensions.add(AltNames.extension(AltNames.parse(altNames + "," + name)));
    if (caClient) {
      extensions.add(PuppetOids.extension(PuppetOids.CLI_AUTH, "true"));
    }
    Duration usual = forAgents ? Duration.ofDays(5 * 365) : policies.of(spaceName).terms().life();
    return new Draft(Names.subject(name), Keys.publicOf(key), extensions, life.orElse(usual));
  }
}
