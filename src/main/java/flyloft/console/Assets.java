package flyloft.console;

import flyloft.console.web.Url;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's scripts, styles and icon, from the jar. */
final class Assets {
  static final String PATH = "/assets/";
  static final String HTMX = "htmx.js";

  private static final String HTMX_IN_JAR =
      "/META-INF/resources/webjars/htmx.org/2.0.4/dist/htmx.min.js";
  private static final Pattern NAME = Pattern.compile("[a-z-]{1,40}\\.(css|js|svg)");
  private static final Map<String, String> TYPES =
      Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private record Asset(String type, byte[] content, String version) {}

  private final Map<String, Asset> read = new ConcurrentHashMap<>();

  /** It changes with the content, so a browser may keep it for good. */
  String href(String name) {
    return Url.of(PATH + name).with("v", get(name).version()).href();
  }

  Response serve(String name, Request request) {
    Asset asset = get(name);
    // During an upgrade, the page may have come from a server of another version.
    boolean current = request.params().all("v").contains(asset.version());
    return Response.of(200, asset.type(), asset.content())
        .withHeader("Cache-Control", current ? "max-age=31536000, immutable" : "no-store");
  }

  private Asset get(String name) {
    return read.computeIfAbsent(name, Assets::load);
  }

  private static Asset load(String name) {
    Matcher known = NAME.matcher(name);
    String resource = name.equals(HTMX) ? HTMX_IN_JAR : "/flyloft/console/" + name;
    try (InputStream in = known.matches() ? Assets.class.getResourceAsStream(resource) : null) {
      if (in == null) {
        throw Problem.notFound("There is no such file");
      }
      byte[] content = in.readAllBytes();
      return new Asset(
          TYPES.get(known.group(1)) + ";charset=utf-8",
          content,
          Integer.toHexString(Arrays.hashCode(content)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
