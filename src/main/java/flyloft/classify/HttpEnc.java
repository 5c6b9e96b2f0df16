package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * An ENC behind a URL. Java 17's HttpClient cannot be closed, so its threads would outlive a
 * reload.
 *
 * @param sockets the same for every call, or no connection would be used again
 */
record HttpEnc(
    String url,
    Map<String, String> headers,
    SSLSocketFactory sockets,
    boolean unknownIsEmpty,
    EncLimits limits)
    implements Enc {
  static final String CERTNAME = "{certname}";

  @Override
  public byte[] ask(String certname) throws IOException {
    if (certname.matches("\\.\\.?")) {
      throw new IOException("that name cannot stand in a URL");
    }
    String escaped = URLEncoder.encode(certname, UTF_8).replace("+", "%20");
    return limits.inTime(() -> get(URI.create(url.replace(CERTNAME, escaped))));
  }

  private byte[] get(URI target) throws IOException {
    HttpURLConnection http = (HttpURLConnection) target.toURL().openConnection();
    if (http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(sockets);
    }
    int millis = (int) Math.min(limits.timeout().toMillis(), Integer.MAX_VALUE);
    http.setConnectTimeout(millis);
    http.setReadTimeout(millis);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", "*/*");
    headers.forEach(http::setRequestProperty);
    int status = http.getResponseCode();
    if (status != 200) {
      http.disconnect();
      if (status == 404 && unknownIsEmpty) {
        return "{}".getBytes(UTF_8);
      }
      throw new IOException("it answered with HTTP status " + status);
    }
    try (InputStream body = http.getInputStream()) {
      byte[] answer = limits.read(body);
      // Half of a YAML document is often a valid one, with fewer classes.
      if (answer.length < http.getContentLengthLong()) {
        throw new IOException("its answer broke off");
      }
      return answer;
    }
  }

  @Override
  public String toString() {
    return "An ENC whose URL and headers may hold secrets";
  }
}
