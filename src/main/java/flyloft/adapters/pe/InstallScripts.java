package flyloft.adapters.pe;

import static flyloft.access.Permission.ANYONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.access.Caller;
import flyloft.api.Adapter;
import flyloft.api.Adapter.Operation;
import flyloft.api.Route;
import flyloft.config.Settings;
import flyloft.http.Failures;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.SavedSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * /packages/current: the scripts that install an agent. They hold no secret, and are open to all.
 */
record InstallScripts(InstallSettings install, Settings settings) {
  private static final Pattern PLACEHOLDER = Pattern.compile("'@(\\w+)@'");
  private static final Pattern HOST =
      Pattern.compile("(" + InstallSettings.HOST_NAME + "|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");

  Adapter adapter() {
    return new Adapter(
        List.of("/packages"),
        List.of(operation("install.bash", "'\\''"), operation("install.ps1", "''")),
        request -> Caller.anonymous(request.client().address()),
        Failures::asText);
  }

  /** {@code apostrophe} is how the script's language writes one between apostrophes. */
  private Operation operation(String name, String apostrophe) {
    String template = template(name);
    return Route.of("GET /packages/current/" + name, ANYONE, "Gives an install script.")
        .adapts(
            call -> {
              Map<String, String> values = values(call.request());
              return Response.text(
                  200,
                  PLACEHOLDER
                      .matcher(template)
                      .replaceAll(
                          found -> {
                            String value = Objects.requireNonNull(values.get(found.group(1)));
                            return Matcher.quoteReplacement(
                                "'" + value.replace("'", apostrophe) + "'");
                          }));
            });
  }

  private static String template(String name) {
    try (InputStream in = InstallScripts.class.getResourceAsStream("/flyloft/install/" + name)) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // The node reached this server by that name and port, so its agent can too.
  private Map<String, String> values(Request request) {
    Matcher host = HOST.matcher(request.header("host"));
    if (!host.matches()) {
      throw Problem.invalid("The Host header must be a host's name, with or without a port");
    }
    Map<String, String> values = new HashMap<>(install.values());
    values.replace("SERVER", "", host.group(1));
    values.put("PORT", Objects.requireNonNullElse(host.group(2), "443"));
    values.put("CA_BUNDLE", bundle());
    return values;
  }

  private String bundle() {
    try {
      String file = SavedSettings.read(settings).orElseThrow().get("localcacert");
      return blocks(Path.of(file), "CERTIFICATE");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The file's armoured blocks of one kind, and nothing else of it. */
  static String blocks(Path file, String kind) throws IOException {
    return Pattern.compile("-----BEGIN " + kind + "-----[ -~\\n]+?-----END " + kind + "-----")
        .matcher(
            Files.readString(file, StandardCharsets.ISO_8859_1)
                .replace("\r", "")
                .replaceAll("(?m)^(Version|Comment):.*\\n", ""))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.joining("\n"));
  }
}
