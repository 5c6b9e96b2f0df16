package flyloft.bench;

import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Sends a fleet's commands to a sandbox's PDB_URL, on one kept-alive connection for each thread.
 */
final class PdbClient implements AutoCloseable {
  static final int CLIENTS = 4;

  private final Caller caller;
  private final Map<Thread, Connection> connections = new ConcurrentHashMap<>();

  PdbClient(Sandbox sandbox) {
    caller = caller(sandbox);
  }

  static Caller caller(Sandbox sandbox) {
    return sandbox.admin().at(URI.create(sandbox.env("PDB_URL")));
  }

  /** Facts, catalog and report, each compressed and addressed as the terminus does it. */
  void sendRun(Fleet fleet, int node, int run) {
    for (Fleet.Kind kind : Fleet.Kind.values()) {
      send(fleet, kind, node, run);
    }
  }

  void send(Fleet fleet, Fleet.Kind kind, int node, int run) {
    Connection connection =
        connections.computeIfAbsent(Thread.currentThread(), thread -> caller.connect());
    String target =
        "/pdb/cmd/v1?command=%s&version=%d&certname=%s&producer-timestamp=%s"
            .formatted(
                kind.command().replace(' ', '_'),
                kind.version(),
                fleet.certname(node),
                URLEncoder.encode(fleet.run(node, run).start().toString(), StandardCharsets.UTF_8));
    byte[] payload = fleet.payload(kind, node, run);
    connection
        .send(
            Call.of("POST", target)
                .withBody("application/json", gzip(payload))
                .withHeader("Content-Encoding", "gzip")
                .withHeader("X-Uncompressed-Length", Integer.toString(payload.length)))
        .orThrow();
  }

  private static byte[] gzip(byte[] plain) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream(plain.length / 4);
    try (OutputStream out = new FastGzip(packed)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  @Override
  public void close() {
    connections.values().forEach(Connection::close);
  }

  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(OutputStream out) throws IOException {
      super(out, 16 << 10);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
