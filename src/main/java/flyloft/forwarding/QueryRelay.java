package flyloft.forwarding;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.archive.PuppetDb;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a query to the first PuppetDB that answers, and streams the answer back. */
record QueryRelay(List<PuppetDb> destinations, int maxSize, Duration timeout) {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRelay.class);
  private static final Pattern UNESCAPED =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/%-]|%(?!\\p{XDigit}{2})");
  private static final Pattern PARENT = Pattern.compile("[/\\\\]\\.\\.($|[/\\\\;])");

  Response relay(Request request) {
    if (!request.method().matches("GET|POST")) {
      throw new Problem(405, "Send a query with GET or POST");
    }
    String path = escape(request.path());
    // The call is made with the server's certificate, which may do far more than query.
    if (!(path + "/").startsWith("/pdb/query/v4/")
        || PARENT.matcher(URLDecoder.decode(path, UTF_8)).find()) {
      throw Problem.invalid("A forwarded query's path must stay under /pdb/query/v4, without ..");
    }
    String target = path + (request.query().isEmpty() ? "" : "?" + escape(request.query()));
    byte[] body = request.readBody(maxSize, "query.max-size");
    for (PuppetDb destination : destinations) {
      try {
        return ask(destination, request, target, body);
      } catch (IOException e) {
        LOG.warn("A query could not be forwarded to {}: {}", destination, PuppetDb.why(e));
      }
    }
    throw Problem.unavailable("No PuppetDB in forwarding.urls answers", Duration.ofSeconds(10));
  }

  private Response ask(PuppetDb destination, Request request, String target, byte[] body)
      throws IOException {
    HttpURLConnection call = destination.open(target, timeout);
    call.setRequestProperty(Delivery.FORWARDED, "true");
    if (request.method().equals("POST")) {
      for (String name : List.of("content-type", "content-encoding")) {
        if (!request.header(name).isEmpty()) {
          call.setRequestProperty(name, request.header(name));
        }
      }
      call.setDoOutput(true);
      try (OutputStream out = call.getOutputStream()) {
        out.write(body);
      }
    }
    // A 500 is the query's own failure, such as its timeout, and the next would repeat it.
    if (call.getResponseCode() > 500) {
      throw new IOException(PuppetDb.describeAnswer(call));
    }
    Map<String, String> headers = new HashMap<>();
    for (String name : List.of("Content-Type", "X-Records", "Warning")) {
      headers.computeIfAbsent(name, call::getHeaderField);
    }
    return new Response(call.getResponseCode(), headers, PuppetDb.body(call));
  }

  // Clients send brackets and quotes bare, which a URI may not hold.
  private static String escape(String sent) {
    return UNESCAPED
        .matcher(sent)
        .replaceAll(bare -> URLEncoder.encode(bare.group(), UTF_8).replace("+", "%20"));
  }
}
