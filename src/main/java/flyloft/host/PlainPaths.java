package flyloft.host;

/** Paths that mean just what they say: neither the host's normaliser nor its router changes one. */
public final class PlainPaths {
  public static final String V3 = "/puppet/v3/";

  private PlainPaths() {}

  /** Whether it has no escape or parameter, and no segment that is empty or begins with a dot. */
  public static boolean isPlain(String path) {
    char before = 0;
    for (int at = 0; at < path.length(); at++) {
      char c = path.charAt(at);
      boolean word =
          (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
      if (!word && c != '-' && ((c != '/' && c != '.') || before == '/')) {
        return false;
      }
      before = c;
    }
    return path.startsWith("/");
  }

  /** The start of a plain path, such as {@code /puppet/v3/catalog/}. Empty for any other. */
  public static String routeOf(String path) {
    return path.startsWith(V3) && isPlain(path)
        ? path.substring(0, path.indexOf('/', V3.length()) + 1)
        : "";
  }
}
