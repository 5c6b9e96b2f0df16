package flyloft.http;

import java.util.regex.Pattern;

/** A path as it was sent, with its escapes. */
public final class RawPath {
  // Jetty drops what follows a semicolon, so "..;x" climbs too.
  private static final Pattern DOT_SEGMENT = Pattern.compile("/\\.\\.?(?:[/;]|\\z)");
  private static final Pattern SLASHES = Pattern.compile("//+");

  private RawPath() {}

  /** What auth.conf's rules are matched against, so that no other spelling slips past one. */
  public static String normalised(String path) {
    return SLASHES.matcher(Params.unescapePath(path)).replaceAll("/");
  }

  public static boolean isUnder(String path, String root) {
    return path.equals(root) || path.startsWith(root + "/");
  }

  public static String withoutLastSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  /** Such a path is one route to auth.conf, and another to Jetty or to a PuppetDB behind us. */
  public static void refuseDotSegments(String path) {
    if (DOT_SEGMENT.matcher(Params.unescapePath(path)).find()) {
      throw Problem.invalid("The path has a . or .. segment: give such a value in the query");
    }
  }
}
