package flyloft.signin;

import flyloft.access.Gate;
import flyloft.access.Tokens.Issued;
import flyloft.access.Users;
import flyloft.audit.Actor;
import flyloft.db.Database;
import flyloft.signin.AccountStore.Account;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Signs in the directory's users, and follows what becomes of them there. */
public record LdapSignIn(
    Directory directory, PasswordSignIn passwords, Sessions sessions, Database database) {
  // A directory that hangs must not take the threads that serve agents.
  private static final Gate CALLS = new Gate(8, 8);

  /** How many users were looked up, and for how many something changed. */
  public record Rechecked(int users, int changed) {}

  public Issued signIn(String typed, String password, String address) {
    return passwords.attempt(
        typed,
        Directory.SOURCE,
        address,
        name -> CALLS.pass(() -> directory.authenticate(name, password)),
        identity -> sessions.admit(identity, address));
  }

  /** Reads every LDAP user's entry again. An outage changes nothing. */
  public Rechecked recheck(Actor actor) {
    List<Account> accounts = database.query(db -> AccountStore.from(db, Directory.SOURCE));
    Map<String, Optional<Identity>> found =
        directory.lookUp(accounts.stream().map(Account::subject).toList());
    int changed = 0;
    for (Account account : accounts) {
      Optional<Identity> identity = found.get(account.subject());
      if (identity != null && database.transaction(tx -> apply(tx, actor, account, identity))) {
        changed++;
      }
    }
    return new Rechecked(found.size(), changed);
  }

  private boolean apply(Handle tx, Actor actor, Account account, Optional<Identity> identity) {
    Users.takeTurn(tx);
    // A sign-in since the lookup knows better.
    if (!AccountStore.named(tx, account.name()).equals(Optional.of(account))) {
      return false;
    }
    return identity.isPresent()
        ? sessions.confirm(tx, actor, account, identity.get())
        : sessions.lose(tx, actor, account);
  }
}
