package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One request, written as {@code [POST] [/route] [query] [& name=value]... [=> words]}.
 *
 * <p>The words are what Flyloft's refusal must hold. {@code & only=FIELD} is not sent: it compares
 * just that field, for an order that leaves ties.
 *
 * @param text the line without its words
 */
record Question(
    String text, boolean post, String path, Map<String, String> params, String only, String words) {
  private static final Pattern START = Pattern.compile("(POST )?(/\\S*)? ?(.*)");

  static Question parse(String line, Site site) {
    String[] sides = line.split(" => ", 2);
    String[] parts = site.withReportHashes(sides[0]).split(" & ", -1);
    Matcher start = START.matcher(parts[0]);
    if (!start.matches()) {
      throw new IllegalArgumentException(line);
    }
    Map<String, String> params = new LinkedHashMap<>();
    if (!start.group(3).isEmpty()) {
      params.put("query", start.group(3));
    }
    for (int i = 1; i < parts.length; i++) {
      String[] pair = parts[i].split("=", 2);
      params.put(pair[0], pair[1]);
    }
    String only = params.containsKey("only") ? params.remove("only") : "";
    String route = start.group(2) == null || start.group(2).equals("/") ? "" : start.group(2);
    return new Question(
        sides[0],
        start.group(1) != null,
        "/pdb/query/v4" + route,
        params,
        only,
        sides.length == 2 ? sides[1] : "");
  }

  boolean isPql() {
    return path.endsWith("/v4") && params.getOrDefault("query", "").matches("[a-z].*");
  }

  boolean isOrdered() {
    return text.matches(".*(order[ _]by|/fact-names).*") || asksForAst();
  }

  boolean asksForAst() {
    return "true".equals(params.get("ast_only"));
  }

  String queryString() {
    return post
        ? ""
        : params.entrySet().stream()
            .map(param -> param.getKey() + "=" + URLEncoder.encode(param.getValue(), UTF_8))
            .collect(joining("&"));
  }

  /** A value goes as JSON if it is JSON, and otherwise as a string. */
  byte[] body() {
    ObjectNode body = Json.MAPPER.createObjectNode();
    params.forEach(
        (name, value) -> {
          try {
            body.set(name, Json.MAPPER.readTree(value));
          } catch (JsonProcessingException notJson) {
            body.put(name, value);
          }
        });
    return post ? Json.write(body) : new byte[0];
  }
}
