package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A real OpenSSH server on 127.0.0.1, whose one user is called git. */
final class Sshd implements AutoCloseable {
  private final Path dir;
  private final int port;
  private final Process process;

  Sshd(Path parent) throws IOException {
    dir = Files.createDirectory(parent.resolve("sshd"));
    for (String key : new String[] {"host", "client"}) {
      Outcome.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", dir + "/" + key).orThrow();
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path log = parent.resolve("sshd.log");
    String script = "set -e; shopt -s inherit_errexit; source bin/lib/sandbox.sh; run_sshd \"$@\"";
    process =
        new ProcessBuilder("bash", "-c", script, "sshd", dir.toString(), "" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> !process.isAlive() || Files.readString(log).contains("Server listening"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  String url(Path repository) {
    return "ssh://git@127.0.0.1:" + port + repository;
  }

  Path clientKey() {
    return dir.resolve("client");
  }

  Path hostKey() {
    return dir.resolve("host.pub");
  }

  /** A line of known_hosts that gives this server that public key. */
  String pin(Path publicKey) throws IOException {
    return "[127.0.0.1]:" + port + " " + Files.readString(publicKey);
  }

  @Override
  public void close() {
    process.destroy();
  }
}
