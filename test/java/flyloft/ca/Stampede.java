package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Reply;
import java.io.UncheckedIOException;
import java.security.PrivateKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.bouncycastle.cert.X509CertificateHolder;

/** Nodes that enrol behind a load balancer, and what the servers acknowledged to them. */
final class Stampede {
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  final Map<String, PrivateKey> acceptedKeys = new ConcurrentHashMap<>();
  final Map<String, X509CertificateHolder> fetched = new ConcurrentHashMap<>();
  final Set<String> revoked = ConcurrentHashMap.newKeySet();
  final AtomicInteger brokenConnections = new AtomicInteger();
  final AtomicInteger toldToWait = new AtomicInteger();
  private final AtomicInteger turn = new AtomicInteger();
  private final List<Caller> anonymous;
  private final List<Caller> admins;

  Stampede(List<Caller> anonymous, List<Caller> admins) {
    this.anonymous = anonymous;
    this.admins = admins;
  }

  void enrol(String name, boolean thenRevoke) {
    PrivateKey key = Csrs.newEcKey();
    Reply submitted = insist(anonymous, CaCalls.submit(Csrs.of(name).key(key)));
    if (submitted.status() == 200) {
      assertThat(acceptedKeys.put(name, key)).as("a second winner for " + name).isNull();
    } else {
      // A rival has won, or an answer to this node was lost.
      assertThat(submitted.text()).containsPattern("already has a (signed|revoked) certificate");
    }
    X509CertificateHolder certificate =
        Pem.certificates(insist(anonymous, CaCalls.certificate(name)).orThrow().text(), name)
            .get(0);
    assertThat(fetched.computeIfAbsent(name, unused -> certificate)).isEqualTo(certificate);
    if (submitted.status() == 200) {
      assertThat(Keys.same(certificate.getSubjectPublicKeyInfo(), Keys.publicOf(key)))
          .as(name)
          .isTrue();
    }
    if (thenRevoke) {
      insist(admins, CaCalls.revoke(name)).orThrow();
      revoked.add(name);
    }
  }

  /** Tries the servers in turn, for as long as they are unreachable or ask it to wait. */
  Reply insist(List<Caller> servers, Call call) {
    return await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(700))
        .atMost(PATIENCE)
        .until(
            () -> attempt(servers.get(turn.getAndIncrement() % servers.size()), call),
            Optional::isPresent)
        .orElseThrow();
  }

  private Optional<Reply> attempt(Caller server, Call call) {
    try {
      Reply reply = server.send(call);
      if (reply.status() != 503 && reply.status() != 429) {
        return Optional.of(reply);
      }
      assertThat(reply.header("Retry-After")).as(reply.toString()).isNotEmpty();
      toldToWait.incrementAndGet();
    } catch (UncheckedIOException unreachable) {
      brokenConnections.incrementAndGet();
    }
    return Optional.empty();
  }
}
