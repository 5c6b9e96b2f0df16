package flyloft.signin;

import flyloft.access.Caller;
import flyloft.access.Refusals;
import flyloft.access.TallyStore;
import flyloft.access.Token;
import flyloft.access.Tokens;
import flyloft.audit.Actor;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The ways to sign in, and their upkeep. */
public record SignIn(SignInSettings settings, Database database, Keyring keyring) {
  /**
   * One way to sign in.
   *
   * @param path under /flyloft/api/v1
   * @param browser true to send a browser there, false to post a user and a password
   */
  public record Method(String name, String path, boolean browser) {}

  public List<Method> methods() {
    return Stream.of(
            Optional.of(method("password", false)),
            settings.ldap().map(unused -> method(Directory.SOURCE, false)),
            settings.oidc().map(unused -> method(Oidc.SOURCE, true)),
            settings.github().map(unused -> method(GitHub.SOURCE, true)))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Method method(String name, boolean browser) {
    return new Method(name, "/sign-in/" + name, browser);
  }

  public Throttle throttle() {
    return new Throttle(settings.limits(), database, keyring);
  }

  public PasswordSignIn passwords() {
    return new PasswordSignIn(sessions(), throttle(), database);
  }

  public LdapSignIn ldap() {
    LdapSettings ldap = settings.ldap().orElseThrow(() -> notSetUp(Directory.SOURCE));
    return new LdapSignIn(new Directory(ldap), passwords(), sessions(), database);
  }

  public BrowserSignIn oidc() {
    return through(settings.oidc().orElseThrow(() -> notSetUp(Oidc.SOURCE)));
  }

  public BrowserSignIn github() {
    return through(settings.github().orElseThrow(() -> notSetUp(GitHub.SOURCE)));
  }

  private BrowserSignIn through(Provider provider) {
    return new BrowserSignIn(
        provider, settings.redirectLifetime(), sessions(), throttle(), database, keyring);
  }

  private Sessions sessions() {
    return new Sessions(tokens(), settings.groupLifetime(), database);
  }

  private Tokens tokens() {
    return new Tokens(settings.access(), database);
  }

  private static Problem notSetUp(String source) {
    return Problem.notFound("This way to sign in is not set up (flyloft.access." + source + ")");
  }

  public void signOut(Caller caller) {
    Token token = caller.token();
    if (token == null || !token.session()) {
      throw new Problem(
          409, "This request is not part of a session. DELETE /tokens/{id} revokes a token");
    }
    tokens().revoke(caller, token.id());
  }

  /** Has one server of the cluster do the upkeep. */
  public void schedule(Scheduler scheduler) {
    scheduler.oncePerCluster("sign-in-sweep", Duration.ofHours(1), this::sweep);
    settings
        .ldap()
        .ifPresent(
            ldap ->
                scheduler.oncePerCluster(
                    "ldap-recheck", ldap.recheckInterval(), () -> ldap().recheck(Actor.SYSTEM)));
  }

  void sweep() {
    tokens().dropExpired();
    new Refusals(database).sumUp();
    database.run(TallyStore::deleteEnded);
    database.run(AttemptStore::deleteEnded);
  }
}
