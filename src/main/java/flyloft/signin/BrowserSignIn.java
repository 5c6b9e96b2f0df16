package flyloft.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.access.Gate;
import flyloft.access.Tokens.Issued;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.secrets.Keyring;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two legs of a sign-in at a provider. They may reach different servers. */
public record BrowserSignIn(
    Provider provider,
    Duration lifetime,
    Sessions sessions,
    Throttle throttle,
    Database database,
    Keyring keyring) {
  // With this prefix, no other host in the domain can plant the cookie.
  private static final String COOKIE = "__Host-flyloft-sign-in";
  private static final Pattern SENT_COOKIE =
      Pattern.compile("(?:^|;)\\s*" + COOKIE + "=([\\w-]{1,1000})");
  private static final Pattern SENT_NOTE = Pattern.compile(SENT_COOKIE + "\\.(\\p{XDigit}+)");
  // A provider that hangs must not take the threads that serve agents.
  private static final Gate CALLS = new Gate(8, 8);

  /** The value of a Set-Cookie header that removes the cookie. */
  public static final String COOKIE_REMOVAL = cookie("", 0);

  // Lax, since the browser comes back by a link from another site.
  private static String cookie(String value, long seconds) {
    return "%s=%s; Max-Age=%s; Path=/; Secure; HttpOnly; SameSite=Lax"
        .formatted(COOKIE, value, seconds);
  }

  /** Sends the browser to the provider. */
  public Response start(String address) {
    throttle.redirect(address);
    Trip trip = Trip.until(database.query(AttemptStore::now).plus(lifetime));
    return Response.empty(302)
        .withHeader("Location", CALLS.pass(() -> provider.authorization(trip)).toASCIIString())
        .withHeader(
            "Set-Cookie", cookie(trip.seal(keyring, provider.source()), lifetime.toSeconds()));
  }

  /** Has the browser that {@link #start} sent away bring a note back. It could write its own. */
  public static Response noting(Response started, String note) {
    String suffix = "." + HexFormat.of().formatHex(note.getBytes(UTF_8)) + ";";
    return started.withHeader(
        "Set-Cookie", started.headers().getOrDefault("Set-Cookie", "").replaceFirst(";", suffix));
  }

  public static Optional<String> note(String cookies) {
    return SENT_NOTE
        .matcher(cookies)
        .results()
        .findFirst()
        .map(found -> found.group(2))
        .filter(hex -> hex.length() % 2 == 0)
        .map(hex -> new String(HexFormat.of().parseHex(hex), UTF_8));
  }

  /** Takes what the provider sent the browser back with. */
  public Issued finish(
      String state, @Nullable String code, @Nullable String error, String cookies, String address) {
    return sessions.audited(
        "",
        provider.source(),
        address,
        () -> {
          throttle.redirect(address);
          Trip trip = use(state, cookies);
          if (error != null || code == null || code.isBlank()) {
            throw OAuthClient.refusal(Objects.requireNonNullElse(error, ""));
          }
          return sessions.admit(CALLS.pass(() -> provider.identify(code, trip)), address);
        });
  }

  private Trip use(String state, String cookies) {
    Trip trip =
        SENT_COOKIE
            .matcher(cookies)
            .results()
            .findFirst()
            .flatMap(cookie -> Trip.unseal(keyring, provider.source(), cookie.group(1)))
            .filter(carried -> carried.hasState(state))
            .orElseThrow(
                () -> new Problem(401, "This sign-in did not start in this browser. Start again"));
    if (!database.query(
        db -> AttemptStore.useState(db, trip.state(), Instant.ofEpochMilli(trip.endsAtMillis())))) {
      throw new Problem(401, "This sign-in has expired or was already used. Start again");
    }
    return trip;
  }
}
