package flyloft.pdb;

/** The port on which a request came in. */
public enum Entrance {
  /** Puppet Server's own port, behind auth.conf. The host serves /status and /metrics there. */
  HOST,
  /** The extra listener with TLS, which takes a client certificate or a token. */
  TLS,
  /** The extra listener without TLS, which only this machine can reach. */
  PLAIN
}
