package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.bouncycastle.cert.X509CRLHolder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class TwoServersIT {
  private static final int NODES = 1000;

  private final Sandbox sandbox =
      Sandboxes.named("ca-two-servers", "--servers", "2", "--separate-code");
  private final List<Caller> anonymous = both(sandbox.anonymous());
  private final List<Caller> admins = both(sandbox.admin());

  private List<Caller> both(Caller caller) {
    return List.of(caller, caller.at(sandbox.serverUrl(2)));
  }

  @Test
  void aRevocationOnOneServerHoldsOnTheOthersOpenConnections(@TempDir Path dir) {
    Call anyNodeMay = Call.get("/puppet/v3/environments");
    for (int round = 0; round < 10; round++) {
      String name = "open" + round + ".example.test";
      try (Connection open = both(sandbox.node(name)).get(1).connect()) {
        open.send(anyNodeMay).orThrow();
        admins.get(0).send(CaCalls.revoke(name)).orThrow();
        long acknowledged = System.nanoTime();
        await()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(5))
            .until(() -> open.send(anyNodeMay).status() == 403);
        System.out.printf(
            "The other server refused after %d ms%n",
            (System.nanoTime() - acknowledged) / 1_000_000);
      }
    }
    Caller other = anonymous.get(1);
    OpenSsl openssl = new OpenSsl(dir, other.send(CaCalls.certificate("ca")).text());
    String crls = other.send(CaCalls.crl()).text();
    assertThat(openssl.verify(other.send(CaCalls.certificate("open9.example.test")).text(), crls))
        .contains("certificate revoked");
    assertThat(openssl.verify(other.send(CaCalls.certificate("server2.sandbox.test")).text(), crls))
        .endsWith("OK\n");
    Caller revoked = both(sandbox.node("open9.example.test")).get(1);
    await("TLS itself to refuse")
        .atMost(Duration.ofMinutes(1))
        .until(() -> failsHandshake(revoked));
  }

  private static boolean failsHandshake(Caller caller) {
    try {
      return caller.get("/status/v1/simple").status() != 200;
    } catch (UncheckedIOException refused) {
      return true;
    }
  }

  @Test
  void nothingAcknowledgedIsLostWhenAServerIsKilledAndPostgresCrashes() {
    Stampede stampede = new Stampede(anonymous, admins);
    ExecutorService threads = Executors.newCachedThreadPool();
    List<X509CRLHolder> crls = new ArrayList<>();
    try {
      CompletableFuture<Void> nodes = enrolAllAtOnce(stampede, threads);
      CompletableFuture<Void> faults =
          CompletableFuture.runAsync(() -> strike(stampede, nodes), threads);
      await()
          .atMost(Duration.ofMinutes(5))
          .pollInterval(Duration.ofMillis(200))
          .until(() -> crls.add(crl(stampede)) && nodes.isDone());
      nodes.join();
      faults.join();
    } finally {
      threads.shutdownNow();
    }

    crls.add(crl(stampede));
    List<BigInteger> numbers = crls.stream().map(Certificates::number).toList();
    assertThat(numbers).isSorted();
    assertThat(crls.stream().distinct().map(Certificates::number))
        .doesNotHaveDuplicates()
        .hasSizeGreaterThan(2);
    assertThat(stampede.fetched).hasSize(NODES);
    assertThat(stampede.brokenConnections).hasPositiveValue();
    assertThat(stampede.toldToWait).hasPositiveValue();
    admins.forEach(server -> assertKept(stampede, server));
    assertThat(issuedByTheDatabase())
        .as("serials on record for these names")
        .isEqualTo(NODES + "\n");
    System.out.printf(
        "%d revoked, %d broken connections, %d told to wait, CRL numbers up to %d%n",
        stampede.revoked.size(),
        stampede.brokenConnections.get(),
        stampede.toldToWait.get(),
        numbers.get(numbers.size() - 1));
  }

  /** One name in five is also claimed by a rival with another key, and one in four is revoked. */
  private static CompletableFuture<Void> enrolAllAtOnce(
      Stampede stampede, ExecutorService threads) {
    List<CompletableFuture<Void>> all = new ArrayList<>();
    for (int index = 0; index < NODES; index++) {
      String name = "herd" + index + ".example.test";
      boolean revoke = index % 4 == 0;
      for (int claimant = 0; claimant < (index % 5 == 0 ? 2 : 1); claimant++) {
        all.add(CompletableFuture.runAsync(() -> stampede.enrol(name, revoke), threads));
      }
    }
    return CompletableFuture.allOf(all.toArray(CompletableFuture[]::new));
  }

  private void strike(Stampede stampede, CompletableFuture<Void> nodes) {
    var patiently = await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(10));
    patiently.until(() -> stampede.acceptedKeys.size() >= NODES / 4);
    sandbox.end("server2", "KILL");
    patiently.until(() -> stampede.revoked.size() >= NODES / 50);
    // An immediate shutdown, after which Postgres has to replay its log.
    sandbox.end("postgres", "QUIT");
    assertThat(nodes).as("the load, when the faults came").isNotDone();
    int waitedBefore = stampede.toldToWait.get();
    patiently.until(() -> stampede.toldToWait.get() > waitedBefore);
    sandbox.start();
  }

  private X509CRLHolder crl(Stampede stampede) {
    return Pem.crls(stampede.insist(anonymous, CaCalls.crl()).orThrow().text(), "the CRL").get(0);
  }

  private static void assertKept(Stampede stampede, Caller server) {
    JsonNode statuses = server.send(CaCalls.statuses("")).orThrow().json();
    assertThat(statuses.findValuesAsText("serial_number")).doesNotHaveDuplicates();
    List<String> listed =
        statuses
            .valueStream()
            .map(
                it ->
                    it.get("name").asText()
                        + " "
                        + it.get("serial_number")
                        + " "
                        + it.get("state").asText())
            .toList();
    List<BigInteger> onCrl =
        Revocation.in(Pem.crls(server.send(CaCalls.crl()).orThrow().text(), "the CRL").get(0))
            .stream()
            .map(Revocation::serial)
            .toList();
    stampede.fetched.forEach(
        (name, certificate) -> {
          boolean revoked = stampede.revoked.contains(name);
          assertThat(listed)
              .contains(
                  name + " " + certificate.getSerialNumber() + (revoked ? " revoked" : " signed"));
          assertThat(onCrl.contains(certificate.getSerialNumber()))
              .as(name + " on the CRL")
              .isEqualTo(revoked);
        });
  }

  private String issuedByTheDatabase() {
    String sql = "SELECT count(*) FROM flyloft.ca_certificate WHERE name LIKE 'herd%'";
    return Outcome.run("psql", "-XAtc", sql, sandbox.env("DATABASE_URL")).orThrow().output();
  }
}
