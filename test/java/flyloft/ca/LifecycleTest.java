package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.sandbox.Reply;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Test;

/** Random calls to two servers, each checked against a plain model of what a name goes through. */
class LifecycleTest extends CaFixture {
  private final Random random = new Random(31);
  private final Set<BigInteger> revoked = new HashSet<>();

  private final class Node {
    final String name;
    final List<X509CertificateHolder> issued = new ArrayList<>();
    boolean served;
    boolean requested;

    Node(String name) {
      this.name = name;
    }

    String state() {
      if (served) {
        return revoked.contains(issued.get(issued.size() - 1).getSerialNumber())
            ? "revoked"
            : "signed";
      }
      return requested ? "requested" : "404";
    }

    int unlessUnknown(int status) {
      return requested || !issued.isEmpty() ? status : 404;
    }

    void submit(TestServer server) {
      boolean free = !served && !requested;
      expect(server.send(CaCalls.submit(Csrs.of(name))), free ? 200 : 400);
      requested |= free;
    }

    void sign(TestServer server) {
      expect(server.send(CaCalls.sign(name)), requested ? 204 : unlessUnknown(409));
      if (requested) {
        issued.add(server.certificate(name));
        served = true;
        requested = false;
      }
    }

    void renew(TestServer server) {
      if (!issued.isEmpty()) {
        X509CertificateHolder any = issued.get(random.nextInt(issued.size()));
        Reply reply = server.send(TestServer.client(any), CaCalls.renew());
        expect(reply, revoked.contains(any.getSerialNumber()) ? 400 : 200);
        if (reply.status() == 200) {
          issued.add(Pem.certificates(reply.text(), name).get(0));
          served = true;
        }
      }
    }

    void revoke(TestServer server) {
      expect(server.send(CaCalls.revoke(name)), issued.isEmpty() ? unlessUnknown(409) : 204);
      issued.forEach(certificate -> revoked.add(certificate.getSerialNumber()));
      assertThat(issued).allMatch(server::refuses);
    }

    void delete(TestServer server) {
      expect(server.send(CaCalls.delete(name)), unlessUnknown(204));
      served = false;
      requested = false;
    }
  }

  private static void expect(Reply reply, int status) {
    assertThat(reply.status()).as(reply.toString()).isEqualTo(status);
  }

  @Test
  void bothServersFollowTheModel() {
    TestServer one = server("").caConf("allow-auto-renewal", true).startQuickly();
    List<TestServer> servers = List.of(one, beside(one).caConf("allow-auto-renewal", true).start());
    List<Node> nodes = Stream.of("a", "b", "c", "d").map(Node::new).toList();
    List<BigInteger> crlNumbers = new ArrayList<>();

    for (int step = 0; step < 400; step++) {
      Node node = nodes.get(random.nextInt(nodes.size()));
      TestServer server = servers.get(random.nextInt(2));
      switch (random.nextInt(8)) {
        case 0, 1 -> node.submit(server);
        case 2, 3 -> node.sign(server);
        case 4, 5 -> node.renew(server);
        case 6 -> node.revoke(server);
        default -> node.delete(server);
      }
      TestServer witness = servers.get(random.nextInt(2));
      var crl = witness.crls().get(0);
      assertThat(witness.state(node.name)).as("step %d", step).isEqualTo(node.state());
      assertThat(Revocation.in(crl))
          .map(Revocation::serial)
          .containsExactlyInAnyOrderElementsOf(revoked);
      crlNumbers.add(Certificates.number(crl));
    }

    assertThat(crlNumbers).isSorted();
    assertThat(revoked).hasSizeGreaterThan(15);
  }
}
