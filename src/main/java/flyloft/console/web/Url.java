package flyloft.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Params;
import flyloft.http.Problem;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The address of a page or an endpoint, below its root.
 *
 * @param path escaped
 */
public record Url(String path, List<Map.Entry<String, String>> parameters) {
  public static final String ROOT = "/flyloft";

  /** Each {@code {}} in the pattern takes the next name, escaped. */
  public static Url of(String pattern, Object... names) {
    String[] parts = pattern.split("\\{}", -1);
    StringBuilder path = new StringBuilder(parts[0]);
    for (int at = 1; at < parts.length; at++) {
      Object given = names[at - 1];
      String name = given instanceof JsonNode json ? json.asText() : given.toString();
      if (name.isEmpty()) {
        throw Problem.invalid("Give a name");
      }
      path.append(escaped(name)).append(parts[at]);
    }
    return new Url(path.toString(), List.of());
  }

  /** As a browser sent it. */
  public static Url sent(String path, Params query) {
    Url url = new Url(path.isEmpty() ? "/" : path, List.of());
    for (String name : query.names()) {
      url = url.withAll(name, query.all(name));
    }
    return url;
  }

  /** Of a path with its query. */
  public static Url parse(String address) {
    String[] parts = address.split("\\?", 2);
    return sent(parts[0], Params.parse(parts.length > 1 ? parts[1] : ""));
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Replaces a parameter. A value that is null or blank removes it. */
  public Url with(String name, @Nullable Object value) {
    String text = value instanceof JsonNode json && json.isTextual() ? json.asText() : "" + value;
    return withAll(name, value == null ? List.of() : List.of(text));
  }

  public Url withAll(String name, List<String> values) {
    return new Url(
        path,
        Stream.concat(
                parameters.stream().filter(each -> !each.getKey().equals(name)),
                values.stream().filter(each -> !each.isBlank()).map(each -> Map.entry(name, each)))
            .toList());
  }

  public Url without(String name) {
    return withAll(name, List.of());
  }

  public Url withoutParameters() {
    return new Url(path, List.of());
  }

  /** The same parameters, at another path. */
  public Url at(String pattern, Object... names) {
    return new Url(of(pattern, names).path, parameters);
  }

  public String query() {
    return parameters.stream()
        .map(each -> escaped(each.getKey()) + "=" + escaped(each.getValue()))
        .collect(Collectors.joining("&"));
  }

  /** For a link to a page. It names no host, so it holds behind a proxy. */
  public String href() {
    return ROOT + path + (parameters.isEmpty() ? "" : "?" + query());
  }

  /** Unescaped. */
  public List<String> segments() {
    return Stream.of(path.substring(1).split("/")).map(Params::unescapePath).toList();
  }
}
