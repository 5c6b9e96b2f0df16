package flyloft.signin;

import flyloft.access.Names;
import flyloft.access.Passwords;
import flyloft.access.Tokens.Issued;
import flyloft.access.Users;
import flyloft.audit.Actor;
import flyloft.db.Database;
import flyloft.http.Precondition;
import flyloft.http.Problem;
import flyloft.signin.AccountStore.Account;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Signs in local users, and lets them change their passwords. */
public record PasswordSignIn(Sessions sessions, Throttle throttle, Database database) {
  private static final String VIA = "password";

  /** An unknown user, a disabled one and a wrong password get the same answer for the same work. */
  public Issued signIn(String typed, String password, String address) {
    return attempt(
        typed, VIA, address, name -> verified(name, password), account -> begin(account, address));
  }

  /** Throttles and audits a password's check, which is given the folded name. */
  <T> Issued attempt(
      String typed,
      String via,
      String address,
      Function<String, Optional<T>> check,
      Function<T, Issued> begin) {
    String name = Names.folded(typed.strip());
    return sessions.audited(
        name,
        via,
        address,
        () ->
            begin.apply(
                throttle
                    .guess(name, address, () -> check.apply(name))
                    .orElseThrow(PasswordSignIn::wrong)));
  }

  private Optional<Account> verified(String name, String password) {
    Optional<Account> account = database.query(db -> usable(db, name));
    String hash = account.map(Account::passwordHash).orElse(Passwords.DECOY);
    return Passwords.matches(password, hash) ? account : Optional.empty();
  }

  private static Optional<Account> usable(Handle db, String name) {
    return AccountStore.named(db, name)
        .filter(account -> !account.disabled() && account.passwordHash() != null);
  }

  private Issued begin(Account verified, String address) {
    return database.transaction(
        tx -> {
          Users.takeTurn(tx);
          // A new password ends all sessions, and so must end one that was about to begin.
          if (usable(tx, verified.name())
              .filter(now -> Objects.equals(now.passwordHash(), verified.passwordHash()))
              .isEmpty()) {
            throw wrong();
          }
          return sessions.begin(tx, new Actor(verified.name(), VIA, address));
        });
  }

  private static Problem wrong() {
    return new Problem(401, "The user name or the password is wrong");
  }

  /** Ends the user's sessions. A stolen token gets no more guesses here than a stranger does. */
  public void change(Actor actor, String current, String wanted) {
    String name = actor.name();
    if (database.query(db -> usable(db, name)).isEmpty()) {
      throw new Problem(409, "The user '" + name + "' has no password here");
    }
    Account account =
        sessions.audited(
            name,
            actor.via(),
            actor.address(),
            () ->
                throttle
                    .guess(name, actor.address(), () -> verified(name, current))
                    .orElseThrow(() -> new Problem(403, "The current password is wrong")));
    new Users(database)
        .setPassword(actor, name, wanted, new Precondition(Precondition.etag(account::version)));
  }
}
