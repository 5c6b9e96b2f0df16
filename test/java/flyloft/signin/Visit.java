package flyloft.signin;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.api.Api;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;

/** A browser that has been to the provider, and is about to come back. */
record Visit(Answer started, String cookie, String callback) {
  static final String PUBLIC_URL = "https://puppet.example.test:8140";

  static Visit begin(TestApi server, String source) throws IOException {
    Answer started =
        server.anonymous().with("host", "other.example.test").send("GET /sign-in/" + source);
    assertThat(started.status()).as("%s", started).isEqualTo(302);
    HttpURLConnection provider =
        (HttpURLConnection) URI.create(started.headers().get("Location")).toURL().openConnection();
    provider.setInstanceFollowRedirects(false);
    String back = provider.getHeaderField("Location");
    provider.disconnect();
    assertThat(back).startsWith(PUBLIC_URL + Api.ROOT + "/sign-in/" + source + "/callback?");
    return new Visit(
        started,
        started.headers().get("Set-Cookie").split(";")[0],
        back.substring((PUBLIC_URL + Api.ROOT).length()));
  }

  Answer finish(TestApi server) {
    return server.anonymous().with("cookie", "theme=dark; " + cookie).send("GET " + callback);
  }

  Visit withCookie(String other) {
    return new Visit(started, other, callback);
  }

  Visit withCallback(String pattern, String replacement) {
    return new Visit(started, cookie, callback.replaceAll(pattern, replacement));
  }
}
