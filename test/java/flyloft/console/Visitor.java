package flyloft.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.http.Client;
import flyloft.http.EventStream;
import flyloft.http.Request;
import flyloft.http.Response;
import java.io.ByteArrayInputStream;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Someone who asks for pages without a browser. Addresses are below /flyloft.
 *
 * @param session any token of theirs
 */
public record Visitor(
    Function<Request, Response> console, String session, Map<String, String> headers) {
  private static final Pattern LINK =
      Pattern.compile("(?:href|(?<!filters\" )hx-get|data-words|data-stream)=\"/flyloft(/[^\"#]*)");
  private static final Pattern CSRF = Pattern.compile("name=\"csrf-token\" value=\"(\\w*)\"");

  /** A page, or a redirect. */
  public record Seen(int status, Map<String, String> headers, String html) {
    /** Without its markup. */
    public String text() {
      return unescaped(html.replaceAll("<[^>]*>", " ")).replaceAll("\\s+", " ");
    }

    /** The text of a page that must have been served. */
    public String ok() {
      assertThat(status).as(text()).isEqualTo(200);
      return text();
    }

    /** Where it must have redirected to. */
    public String next() {
      assertThat(status).as(text()).isEqualTo(303);
      return headers.get("Location").substring(Url.ROOT.length());
    }

    public List<String> links() {
      return LINK.matcher(html).results().map(each -> unescaped(each.group(1))).toList();
    }

    static String unescaped(String markup) {
      return markup
          .replace("&lt;", "<")
          .replace("&gt;", ">")
          .replace("&quot;", "\"")
          .replace("&#x27;", "'")
          .replace("&amp;", "&");
    }
  }

  public Visitor with(String lowerCaseHeader, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(lowerCaseHeader, value);
    return new Visitor(console, session, more);
  }

  public Seen get(String address) {
    return send("GET", address, "");
  }

  /** Posts names and values in turn, with the CSRF token of the session. */
  public Seen post(String address, String... fields) {
    StringBuilder form = new StringBuilder("csrf-token=" + (session.isEmpty() ? "" : csrf()));
    for (int at = 0; at < fields.length; at += 2) {
      form.append('&')
          .append(fields[at])
          .append('=')
          .append(URLEncoder.encode(fields[at + 1], UTF_8));
    }
    return send("POST", address, form.toString());
  }

  public String csrf() {
    return CSRF.matcher(get("/no-such-page").html).results().findFirst().orElseThrow().group(1);
  }

  public Seen send(String method, String address, String form) {
    Map<String, String> all = new HashMap<>(Map.of("cookie", "__Host-flyloft-session=" + session));
    all.putAll(headers);
    String[] target = (address + "?").split("\\?", -1);
    Response response =
        console.apply(
            new Request(
                method,
                Url.ROOT + target[0],
                target[1],
                all,
                new ByteArrayInputStream(form.getBytes(UTF_8)),
                new Client("", false, null, "127.0.0.1")));
    // A stream of events may never end.
    byte[] body = response.body() instanceof EventStream ? new byte[0] : response.readBody();
    return new Seen(response.status(), response.headers(), new String(body, UTF_8));
  }

  /** The row of the page table that answers an address. */
  public static Optional<Page> pageAt(String address) {
    List<String> segments = new Url(address.split("\\?")[0], List.of()).segments();
    return Pages.all().stream()
        .filter(page -> page.route().method().equals("GET") && page.route().fits(segments))
        .findFirst();
  }

  /**
   * Follows links from the overview, to at most {@code most} addresses for each row of the table.
   */
  public Map<String, Seen> crawl(int most) {
    Map<String, Seen> seen = new LinkedHashMap<>();
    Map<String, Integer> visits = new HashMap<>();
    Deque<String> ahead = new ArrayDeque<>(List.of("/"));
    Set<String> known = new HashSet<>(ahead);
    while (!ahead.isEmpty()) {
      String address = ahead.remove();
      String row = pageAt(address).map(page -> page.route().path()).orElse(address);
      if (visits.merge(row, 1, Integer::sum) <= most) {
        seen.put(address, get(address));
        seen.get(address).links().stream()
            .filter(link -> !link.startsWith(Assets.PATH) && known.add(link))
            .forEach(ahead::add);
      }
    }
    return seen;
  }
}
