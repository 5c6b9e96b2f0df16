package flyloft.access;

import flyloft.audit.Actor;
import flyloft.db.Database;
import flyloft.http.Client;
import flyloft.http.Problem;
import flyloft.http.Request;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds out who sent a request. A token counts before a certificate. */
public record Callers(Database database) {
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+) *");

  /** Whether the request has a token, in either of the headers that Puppet's tools use. */
  public static boolean hasToken(Request request) {
    return secret(request).isPresent();
  }

  private static Optional<String> secret(Request request) {
    Matcher bearer = BEARER.matcher(request.header("authorization"));
    return bearer.matches()
        ? Optional.of(bearer.group(1))
        : Optional.of(request.header("x-authentication").strip()).filter(text -> !text.isEmpty());
  }

  /** Refuses with 401 unless it is an enabled user. */
  public Caller identify(Request request) {
    Client client = request.client();
    Optional<String> secret = secret(request);
    if (secret.isPresent()) {
      return byToken(secret.get(), client.address())
          .orElseThrow(() -> refuse(secret.get(), client.address()));
    }
    String why =
        client.authenticated() ? "The certificate " + client.name() + " is no user's. " : "";
    return byCertificate(client)
        .orElseThrow(() -> new Problem(401, why + "Send a token as 'Authorization: Bearer ...'"));
  }

  private Problem refuse(String secret, String address) {
    Optional<Token> known = database.query(db -> TokenStore.withHash(db, Tokens.hash(secret)));
    new Refusals(database)
        .ofToken(
            known.map(token -> actor(token, address)).orElse(new Actor("", "token", address)),
            known.isPresent()
                ? "The token has expired, or its user is shut out"
                : "The token is unknown");
    return new Problem(401, "The token is unknown, expired or revoked");
  }

  private static Actor actor(Token token, String address) {
    return new Actor(token.user(), (token.session() ? "session " : "token ") + token.id(), address);
  }

  /** Empty unless the token is in force, and its user enabled. */
  public Optional<Caller> byToken(String secret, String address) {
    return database.query(
        db ->
            TokenStore.use(db, Tokens.hash(secret))
                .map(
                    token ->
                        new Caller(
                            actor(token, address),
                            token.user(),
                            token,
                            TeamStore.grantsOf(db, token.user()))));
  }

  /** For work that a user has left to be done later. Empty unless they are still enabled. */
  public Optional<Caller> onBehalfOf(String name, String via) {
    return database.query(
        db ->
            UserStore.find(db, name)
                .filter(user -> !user.disabled() && !user.missing())
                .map(
                    user ->
                        new Caller(
                            new Actor(name, via, ""), name, null, TeamStore.grantsOf(db, name))));
  }

  public Optional<Caller> byCertificate(Client client) {
    if (!client.authenticated()) {
      return Optional.empty();
    }
    return database.query(
        db ->
            UserStore.withCertname(db, client.name())
                .filter(user -> !user.disabled() && !user.missing())
                .map(
                    user ->
                        new Caller(
                            new Actor(
                                user.name(), "certificate " + client.name(), client.address()),
                            user.name(),
                            null,
                            TeamStore.grantsOf(db, user.name()))));
  }
}
