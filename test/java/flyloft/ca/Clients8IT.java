package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.math.BigInteger;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The same on Puppet 8, whose agents also renew. Here the CA and the server have EC keys. */
@Tag("full")
class Clients8IT extends ClientsIT {
  // Inside the 30 days in which an agent asks for renewal.
  private static final String CA_CONF =
      "certificate-authority { allow-auto-renewal: true, auto-renewal-cert-ttl: 20d }";

  private static final Path CADIR =
      new TestCadir(new KeyType("ec", 256)).writeTo(Sandbox.ROOT.resolve("target/ec-cadir"));

  @Override
  Sandbox sandbox() {
    Path conf = TestCadir.write(Sandbox.ROOT.resolve("target/renewal.conf"), CA_CONF);
    return Sandboxes.named(
        "ca-renewal8",
        "--puppet",
        "8",
        "--cadir",
        CADIR.toString(),
        "--conf",
        conf.toString(),
        "--puppet-setting",
        "key_type=ec");
  }

  @Test
  void anAgentRenewsByItselfAndRevokingTakesEverySerial() {
    Sandbox sandbox = sandbox();
    String name = "renewing.example.test";
    sandbox.demo("ssl", name, "bootstrap", "--hostcert_renewal_interval", "1d").orThrow();
    BigInteger first = serial(sandbox, name);

    Outcome run = sandbox.agent(name, "--noop");

    assertThat(run.status()).as(run.toString()).isIn(0, 2);
    BigInteger second = serial(sandbox, name);
    assertThat(second).isGreaterThan(first);
    sandbox.cli("ca", "revoke", "--certname", name).orThrow();
    var crl = Pem.crls(sandbox.anonymous().send(CaCalls.crl()).text(), "the CRL").get(0);
    assertThat(Revocation.in(crl)).extracting(Revocation::serial).contains(first, second);
    assertThat(sandbox.agent(name, "--noop").status()).isEqualTo(1);
  }

  private static BigInteger serial(Sandbox sandbox, String name) {
    Path file = sandbox.agentDirectory(name).resolve("ssl/certs/" + name + ".pem");
    return Pem.certificates(Cadir.read(file), name).get(0).getSerialNumber();
  }
}
