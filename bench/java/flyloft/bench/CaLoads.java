package flyloft.bench;

import static org.awaitility.Awaitility.await;

import flyloft.ca.CaCalls;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.Pem;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The loads on a CA, each after a warm-up of its own. */
final class CaLoads {
  private static final int CLIENTS = 4;

  private final List<KeyPair> keys;
  private final int warmUp;
  private final int operations;
  private final Map<String, String> requests = new ConcurrentHashMap<>();

  CaLoads(List<KeyPair> keys, int warmUp, int operations) {
    this.keys = keys;
    this.warmUp = warmUp;
    this.operations = operations;
  }

  private static Call gzip(Call call) {
    return call.withHeader("Accept-Encoding", "gzip");
  }

  /** Signs the CSRs beforehand, so that the load generator does not compete for the cores. */
  private IntFunction<Call> submissions(IntFunction<String> names) {
    IntStream.range(0, warmUp + operations)
        .parallel()
        .forEach(
            index ->
                requests.computeIfAbsent(
                    names.apply(index),
                    name -> Identity.signingRequest(name, keys.get(index % keys.size()))));
    return index -> CaCalls.submit(names.apply(index), requests.get(names.apply(index)));
  }

  private Measurement measure(Sandbox sandbox, String label, int clients, IntConsumer operation)
      throws InterruptedException {
    new Load(label + ", warming up", warmUp, clients, operation).run();
    return new Meter(sandbox)
        .measure(new Load(label, operations, clients, index -> operation.accept(warmUp + index)));
  }

  /** As an agent does it: bundle, CRL, CSR and certificate, each after a full handshake. */
  Measurement enrol(Sandbox sandbox, String label) throws InterruptedException {
    IntFunction<String> names = "new%d.example.test"::formatted;
    IntFunction<Call> submissions = submissions(names);
    Caller agent = sandbox.anonymous();
    return measure(
        sandbox,
        label,
        CLIENTS,
        index -> {
          agent.send(gzip(CaCalls.certificate("ca"))).orThrow();
          agent.send(gzip(CaCalls.crl())).orThrow();
          agent.send(submissions.apply(index)).orThrow();
          String pem = agent.send(gzip(CaCalls.certificate(names.apply(index)))).orThrow().text();
          if (!Identity.certificates(pem)
              .get(0)
              .getPublicKey()
              .equals(keys.get(index % keys.size()).getPublic())) {
            throw new IllegalStateException(names.apply(index) + " got another key's certificate");
          }
        });
  }

  /** As {@code puppetserver ca list --all} asks for it. */
  Measurement list(Sandbox sandbox, String label, int expected, int times)
      throws InterruptedException {
    Caller admin = sandbox.admin();
    Call call = gzip(CaCalls.statuses(""));
    Reply sample = admin.send(call).orThrow();
    if (sample.json().size() < expected) {
      throw new IllegalStateException(label + " listed only " + sample.json().size());
    }
    IntConsumer listing =
        index -> {
          if (admin.send(call).orThrow().wireBody().length != sample.wireBody().length) {
            throw new IllegalStateException(label + " gave two different lists");
          }
        };
    new Load(label + ", warming up", times, 1, listing).run();
    return new Meter(sandbox).measure(new Load(label, times, 1, listing));
  }

  /** Signing and then revoking, on one connection, so that no handshake hides their cost. */
  List<Measurement> signAndRevoke(Sandbox sandbox, int size) throws InterruptedException {
    IntFunction<String> names = index -> "at%d-%d.example.test".formatted(size, index);
    IntFunction<Call> submissions = submissions(names);
    Measurement signing;
    try (Connection admin = sandbox.admin().connect()) {
      signing =
          measure(
              sandbox,
              "sign at " + size,
              1,
              index -> admin.send(submissions.apply(index)).orThrow());
    }
    Path crl = sandbox.directory().resolve("server1/ssl/crl.pem");
    int listed = entries(crl);
    try (Connection admin = sandbox.admin().connect()) {
      IntConsumer revoking =
          index -> {
            admin.send(CaCalls.revoke(names.apply(index))).orThrow();
            // The server writes its own CRL a little later, and that work belongs to the load.
            if (index == warmUp - 1 || index == warmUp + operations - 1) {
              await()
                  .atMost(Duration.ofSeconds(25))
                  .pollInterval(Duration.ofMillis(500))
                  .until(() -> entries(crl) > listed + index);
            }
          };
      return List.of(signing, measure(sandbox, "revoke at " + size, 1, revoking));
    }
  }

  static int entries(Path crl) {
    return Pem.crls(Cadir.read(crl), crl.toString()).get(0).getRevokedCertificates().size();
  }
}
