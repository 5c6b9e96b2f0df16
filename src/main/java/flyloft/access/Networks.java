package flyloft.access;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;

/** Says which addresses count as one sender. */
public final class Networks {
  private Networks() {}

  /** An IPv4 address stands alone. Whoever has an IPv6 address has its whole /64. */
  public static String of(String address) {
    if (!address.contains(":")) {
      return address;
    }
    try {
      // In brackets it is never taken for a name to look up.
      InetAddress parsed =
          InetAddress.getByName("[" + address.replaceAll("%.*|[\\[\\]]", "") + "]");
      return parsed instanceof Inet6Address
          ? HexFormat.of().formatHex(parsed.getAddress(), 0, 8) + "/64"
          : parsed.getHostAddress();
    } catch (UnknownHostException notAnAddress) {
      return address;
    }
  }
}
