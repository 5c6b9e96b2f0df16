package flyloft.audit;

import flyloft.http.Client;

/**
 * Who makes a change.
 *
 * @param via how they proved it, such as {@code token 12}, {@code certificate} or {@code cli}
 * @param address empty on the server itself
 */
public record Actor(String name, String via, String address) {
  /** Flyloft's own scheduled work. */
  public static final Actor SYSTEM = new Actor("flyloft", "system", "");

  /** A caller of Puppet's or PuppetDB's routes. */
  public static Actor of(Client client) {
    return client.authenticated()
        ? new Actor(client.name(), "certificate", client.address())
        : new Actor("", "anonymous", client.address());
  }

  /** Whoever runs this command. */
  public static Actor atTerminal() {
    String user = System.getProperty("user.name");
    String invoker = System.getenv("SUDO_USER");
    return new Actor(user, invoker == null ? "cli" : "cli, sudo by " + invoker, "");
  }
}
