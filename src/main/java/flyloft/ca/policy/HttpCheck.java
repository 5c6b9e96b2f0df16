package flyloft.ca.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Json;
import flyloft.http.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import javax.net.ssl.HttpsURLConnection;

/** An outside check by HTTP. A 2xx passes and a 4xx refuses; anything else is no answer. */
final class HttpCheck implements OutsideCheck {
  private static final Set<String> SETTINGS =
      Set.of(
          "url",
          "method",
          "body",
          "headers",
          "secret-headers",
          "basic-auth",
          "client-certificate",
          "ca-file",
          "timeout");
  // Our own credentials are wrong, or the service is busy: neither says anything about the name.
  private static final Set<Integer> NO_VERDICT = Set.of(401, 407, 408, 429);

  private final String url;
  private final String method;
  private final Optional<String> body;
  private final Map<String, String> headers;
  private final Map<String, String> secretHeaders;
  private final Optional<String> basicAuth;
  private final Optional<String> clientCertificate;
  private final Optional<Path> caFile;
  private final int timeoutMillis;
  private final Semaphore slots = new Semaphore(Program.MOST_AT_ONCE);

  HttpCheck(Block block, Duration timeout) {
    url = block.allowing(SETTINGS).required("url", HttpCheck::checkedUrl);
    method = block.text("method", text -> text).orElse("POST");
    if (!Set.of("GET", "POST", "PUT").contains(method)) {
      throw block.wrong("method", "give GET, POST or PUT");
    }
    body = block.text("body", text -> text);
    headers = block.map("headers");
    secretHeaders = block.map("secret-headers");
    basicAuth = block.text("basic-auth", text -> text);
    clientCertificate = block.text("client-certificate", text -> text);
    caFile = block.text("ca-file", Path::of);
    timeoutMillis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
  }

  // The host is fixed, so that a requester can never choose where the call goes.
  private static String checkedUrl(String template) {
    String sample = fill(template, "x", "x");
    if (!template.matches("https?://[\\w.:\\[\\]-]+(/.*)?")
        || !sample.matches("[\\p{Graph}&&[^\"<>\\\\^`{|}]]+")) {
      throw Problem.invalid(
          "give an http or https URL, with {name} and {alt_names} only after the host");
    }
    return template;
  }

  private static String fill(String template, String name, String altNames) {
    return template.replace("{name}", name).replace("{alt_names}", altNames);
  }

  @Override
  public boolean passes(String name, List<String> altNames, UnaryOperator<String> secrets) {
    String what = "An outside check";
    if (!slots.tryAcquire()) {
      throw Outage.of(what, Program.MOST_AT_ONCE + " calls to it are under way");
    }
    try {
      int status = call(name, altNames, secrets);
      if (status / 100 != 2 && (status / 100 != 4 || NO_VERDICT.contains(status))) {
        throw Outage.of(what, "HTTP status " + status);
      }
      return status / 100 == 2;
    } catch (IOException | GeneralSecurityException e) {
      throw Outage.of(what, e.toString());
    } catch (IllegalArgumentException mayQuoteASecret) {
      throw Outage.of(what, "its URL or one of its headers is malformed");
    } finally {
      slots.release();
    }
  }

  // Java 17's HttpClient cannot be closed, so its threads would outlive a reload.
  private int call(String name, List<String> altNames, UnaryOperator<String> secrets)
      throws IOException, GeneralSecurityException {
    String joined = String.join(",", altNames);
    URI target = URI.create(fill(url, name, URLEncoder.encode(joined, UTF_8)));
    HttpURLConnection http = (HttpURLConnection) target.toURL().openConnection();
    try {
      if (http instanceof HttpsURLConnection https) {
        https.setSSLSocketFactory(CheckTls.sockets(caFile, clientCertificate.map(secrets)));
      }
      http.setInstanceFollowRedirects(false);
      http.setConnectTimeout(timeoutMillis);
      http.setReadTimeout(timeoutMillis);
      http.setRequestMethod(method);
      http.setRequestProperty("Content-Type", "application/json");
      headers.forEach(http::setRequestProperty);
      secretHeaders.forEach(
          (header, secret) -> http.setRequestProperty(header, secrets.apply(secret)));
      basicAuth
          .map(secret -> Base64.getEncoder().encodeToString(secrets.apply(secret).getBytes(UTF_8)))
          .ifPresent(login -> http.setRequestProperty("Authorization", "Basic " + login));
      if (!method.equals("GET")) {
        http.setDoOutput(true);
        try (OutputStream out = http.getOutputStream()) {
          // Checked names hold no quote, backslash or space, so they are safe in any template.
          out.write(
              body.map(template -> fill(template, name, joined).getBytes(UTF_8))
                  .orElseGet(() -> Json.write(Map.of("name", name, "alt_names", altNames))));
        }
      }
      return http.getResponseCode();
    } finally {
      http.disconnect();
    }
  }
}
