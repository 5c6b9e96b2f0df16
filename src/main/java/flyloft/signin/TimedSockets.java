package flyloft.signin;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import javax.net.SocketFactory;

/** Sockets that start with a read timeout. The LDAP SDK sets none for the handshake of ldaps. */
final class TimedSockets extends SocketFactory {
  private final SocketFactory sockets;
  private final Duration timeout;

  TimedSockets(SocketFactory sockets, Duration timeout) {
    this.sockets = sockets;
    this.timeout = timeout;
  }

  private Socket timed(Socket socket) throws IOException {
    socket.setSoTimeout((int) timeout.toMillis());
    return socket;
  }

  @Override
  public Socket createSocket() throws IOException {
    return timed(sockets.createSocket());
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return timed(sockets.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return timed(sockets.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    return timed(sockets.createSocket(host, port, from, fromPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    return timed(sockets.createSocket(host, port, from, fromPort));
  }
}
