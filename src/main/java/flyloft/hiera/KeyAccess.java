package flyloft.hiera;

import flyloft.access.Caller;
import flyloft.access.Permission;

/** Applies grants that are narrowed to a key, or to a namespace such as {@code profile::web::*}. */
public final class KeyAccess {
  private KeyAccess() {}

  public static boolean has(Caller caller, Permission permission, String key) {
    for (int at = key.indexOf("::"); at >= 0; at = key.indexOf("::", at + 2)) {
      if (caller.hasSome(permission, key.substring(0, at) + "::*")) {
        return true;
      }
    }
    return caller.hasSome(permission, key);
  }

  public static void require(Caller caller, Permission permission, String key) {
    if (!has(caller, permission, key)) {
      caller.requireSome(permission, key);
    }
  }

  static void requireToChange(Caller caller, Address address) {
    if (address.kind() == Address.Kind.LEVEL) {
      caller.require(Permission.HIERA_MANAGE);
    } else {
      boolean value = address.kind() == Address.Kind.VALUE;
      require(caller, value ? Permission.HIERA_WRITE : Permission.HIERA_MANAGE, address.key());
    }
  }
}
