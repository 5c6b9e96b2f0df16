package flyloft.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;

/** A TLS connection that is opened by blocking, and then holds no thread while it listens. */
final class HeldStream {
  private static final int RECORD = 17 << 10;
  private static final ThreadLocal<ByteBuffer> SCRATCH =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(2 * RECORD));

  private final SocketChannel channel;
  private final SSLEngine tls;
  private final ByteBuffer received = ByteBuffer.allocate(RECORD);

  /** Returns once the server has answered the GET with 200. */
  HeldStream(URI server, SSLContext context, String path) throws IOException {
    channel = SocketChannel.open(new InetSocketAddress(server.getHost(), server.getPort()));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    // A reset, so that the server's next write shows it that the agent has gone.
    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
    tls = context.createSSLEngine(server.getHost(), server.getPort());
    tls.setUseClientMode(true);
    shakeHands();
    send(
        "GET %s HTTP/1.1\r\nHost: %s\r\nAccept: text/event-stream\r\nAccept-Encoding: identity\r\n\r\n"
            .formatted(path, server.getAuthority()));
    String answer = "";
    while (answer.isEmpty()) {
      answer = read();
    }
    if (!answer.startsWith("HTTP/1.1 200")) {
      throw new IOException(path + " gave " + answer);
    }
  }

  private void shakeHands() throws IOException {
    tls.beginHandshake();
    for (HandshakeStatus next = tls.getHandshakeStatus();
        next != HandshakeStatus.NOT_HANDSHAKING;
        next = tls.getHandshakeStatus()) {
      if (next == HandshakeStatus.NEED_TASK) {
        tls.getDelegatedTask().run();
      } else if (next == HandshakeStatus.NEED_WRAP) {
        send("");
      } else if (!unwrap(SCRATCH.get().clear())) {
        fill();
      }
    }
  }

  private void send(String text) throws IOException {
    ByteBuffer records = SCRATCH.get().clear();
    tls.wrap(ByteBuffer.wrap(text.getBytes(ISO_8859_1)), records);
    channel.write(records.flip());
  }

  private void fill() throws IOException {
    if (channel.read(received) < 0) {
      throw new EOFException("the server has closed an agent's stream");
    }
  }

  /** False without a whole record. */
  private boolean unwrap(ByteBuffer into) throws IOException {
    Status status = tls.unwrap(received.flip(), into).getStatus();
    received.compact();
    if (status != Status.OK && status != Status.BUFFER_UNDERFLOW) {
      throw new IOException("an agent's stream has ended as " + status);
    }
    return status == Status.OK;
  }

  /** What has come, with HTTP's chunk sizes still in it. */
  String read() throws IOException {
    fill();
    StringBuilder text = new StringBuilder();
    for (ByteBuffer plain = SCRATCH.get(); unwrap(plain.clear()); ) {
      text.append(new String(plain.array(), 0, plain.position(), ISO_8859_1));
    }
    return text.toString();
  }

  void listen(Selector selector, Object attachment) throws IOException {
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, attachment);
    selector.wakeup();
  }
}
