package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.sandbox.Call;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.ocsp.CertificateID;
import org.bouncycastle.cert.ocsp.OCSPReqBuilder;
import org.bouncycastle.operator.bc.BcDigestCalculatorProvider;
import org.junit.jupiter.api.Test;

/** Whatever a client sends, the answer is no 500. */
class FuzzTest extends CaFixture {
  private final Random random = new Random(20_240_607);

  private byte[] mutated(byte[] original) {
    byte[] bytes =
        Arrays.copyOf(
            original,
            random.nextInt(20) == 0 ? 1 + random.nextInt(original.length) : original.length);
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      // The structure is at the front; the back is mostly a signature.
      int at = random.nextInt(1 + random.nextInt(bytes.length));
      bytes[at] =
          (byte)
              (random.nextBoolean() ? random.nextInt(256) : bytes[at] ^ (1 << random.nextInt(8)));
    }
    return bytes;
  }

  private static byte[] nested(int depth) {
    byte[] bytes = new byte[4 * depth];
    for (int level = 0; level < depth; level++) {
      bytes[2 * level] = 0x30;
      bytes[2 * level + 1] = (byte) 0x80;
    }
    return bytes;
  }

  @Test
  void damagedRequestsCrlsAndOcspQuestions() {
    TestCadir cadir = new TestCadir(new KeyType("ec", 256));
    TestServer server = server("");
    cadir.writeTo(server.cadir());
    server.start();
    byte[] csr =
        Csrs.of("a.example.test")
            .key(Csrs.newEcKey())
            .password("p")
            .altNames("IP:192.0.2.1")
            .extension(Csrs.PP_ROLE, "r")
            .der();
    byte[] crl = Pem.parse(cadir.rootCrl(3, BigInteger.TEN), "").get(0).der();
    byte[] ocsp =
        Der.trusted(
            () ->
                new OCSPReqBuilder()
                    .addRequest(
                        new CertificateID(
                            new BcDigestCalculatorProvider().get(CertificateID.HASH_SHA1),
                            cadir.intermediate,
                            BigInteger.TEN))
                    .build()
                    .getEncoded());

    for (int round = 0; round <= 1500; round++) {
      boolean last = round == 1500;
      List<Call> calls =
          List.of(
              CaCalls.submit(
                  "a.example.test", Pem.text(Pem.REQUEST, last ? nested(8000) : mutated(csr))),
              Call.put(
                  CaCalls.V1 + "certificate_revocation_list",
                  "text/plain",
                  Pem.text(Pem.CRL, last ? nested(8000) : mutated(crl))),
              Call.of("POST", CaCalls.V1 + "ocsp")
                  .withBody("application/ocsp-request", last ? nested(8000) : mutated(ocsp)));
      for (Call call : calls) {
        assertThat(server.send(call).status()).as("%s in round %d", call, round).isIn(200, 400);
      }
    }
  }

  @Test
  void properlySignedRequestsWithDamagedExtensions() {
    TestServer server =
        server("")
            .caConf("allow-subject-alt-names", true)
            .caConf("allow-authorization-extensions", true)
            .startQuickly();
    var key = Csrs.newEcKey();
    byte[] altNames =
        AltNames.extension(List.of("DNS:a.test", "IP:192.0.2.1")).getExtnValue().getOctets();

    for (int round = 0; round < 300; round++) {
      Csrs csr = Csrs.of("n" + round + ".example.test").key(key);
      ASN1ObjectIdentifier oid =
          round % 3 == 0
              ? new ASN1ObjectIdentifier(Csrs.PP_AUTH_ROLE)
              : Extension.subjectAlternativeName;
      csr.rawExtension(oid, round < 2 ? nested(8000) : mutated(altNames));

      int status = server.send(CaCalls.submit(csr)).status();

      assertThat(status).as(csr.name).isIn(200, 400);
      if (status == 200) {
        assertThat(TestServer.client(server.certificate(csr.name)).name()).isEqualTo(csr.name);
      }
    }
    assertThat(server.send(CaCalls.statuses("")).json().size()).isGreaterThan(50);
  }

  @Test
  void oddNamesInPathsAndBodies() {
    TestServer server = server("").startQuickly();
    for (String name :
        List.of(
            "%00",
            "a%0Ab",
            "'%20OR%201=1--",
            "%F0%9F%98%80",
            "%25",
            "x".repeat(5000),
            "%C3%A9".repeat(1000))) {
      for (Call call :
          List.of(
              CaCalls.certificate(name),
              CaCalls.status(name),
              CaCalls.revoke(name),
              CaCalls.sign(name),
              CaCalls.delete(name))) {
        assertThat(server.send(call).status()).as(call.toString()).isEqualTo(404);
      }
    }
    assertThat(
            server
                .send(
                    Call.put(
                        CaCalls.V1 + "clean", "application/json", "{\"certnames\": [\"\\u0000\"]}"))
                .status())
        .isEqualTo(400);
    assertThat(server.send(CaCalls.statuses("?state=%00")).status()).isEqualTo(200);
  }
}
