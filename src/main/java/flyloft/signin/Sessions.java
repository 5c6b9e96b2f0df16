package flyloft.signin;

import flyloft.access.Names;
import flyloft.access.Networks;
import flyloft.access.Refusals;
import flyloft.access.Tokens;
import flyloft.access.Tokens.Issued;
import flyloft.access.Users;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.signin.AccountStore.Account;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** The end of every sign-in: a session, or an audited refusal. */
record Sessions(Tokens tokens, Duration groupLifetime, Database database) {
  /**
   * Audits whatever the attempt refuses. An outage is no refusal.
   *
   * @param typed the name that was given, which is recorded only if it is a user's
   */
  <T> T audited(String typed, String via, String address, Supplier<T> attempt) {
    try {
      return attempt.get();
    } catch (Problem problem) {
      if (problem.status() < 500) {
        String user =
            database.query(db -> AccountStore.named(db, typed)).map(Account::name).orElse("");
        new Refusals(database).ofSignIn(new Actor(user, via, address), problem.getMessage());
      }
      throw problem;
    }
  }

  /** The caller has taken its turn, and has checked the user since. */
  Issued begin(Handle tx, Actor actor) {
    AccountStore.markSignedIn(tx, actor.name());
    AttemptStore.markFamiliar(tx, actor.name(), Networks.of(actor.address()));
    return tokens.beginSession(tx, actor);
  }

  /** For someone from outside, who becomes a user at their first sign-in. */
  Issued admit(Identity identity, String address) {
    if (!identity.admitted()) {
      database.inTransaction(
          tx -> {
            Users.takeTurn(tx);
            AccountStore.of(tx, identity)
                .ifPresent(
                    account ->
                        lose(tx, new Actor(account.name(), identity.source(), address), account));
          });
      throw new Problem(
          403,
          "'%.100s' is in no group that may sign in (flyloft.access.%s)"
              .formatted(identity.name(), identity.source()));
    }
    return database.transaction(
        tx -> {
          Users.takeTurn(tx);
          Account account =
              AccountStore.of(tx, identity).orElseGet(() -> add(tx, identity, address));
          if (account.disabled()) {
            throw new Problem(403, "The user '" + account.name() + "' is disabled");
          }
          Actor actor = new Actor(account.name(), identity.source(), address);
          confirm(tx, actor, account, identity);
          return begin(tx, actor);
        });
  }

  private static Account add(Handle tx, Identity identity, String address) {
    String name = Names.checked(identity.name());
    Account account =
        AccountStore.add(tx, name, identity)
            .orElseThrow(
                () ->
                    new Problem(
                        409,
                        "The name '"
                            + name
                            + "' belongs to another user, whom an admin must remove first"));
    AuditStore.add(
        tx,
        new Actor(name, identity.source(), address),
        "user.create",
        name,
        Map.of("source", identity.source(), "subject", identity.subject()));
    return account;
  }

  /** Stores what the source says now, and tells whether the user's rights changed. */
  boolean confirm(Handle tx, Actor actor, Account account, Identity identity) {
    AccountStore.confirm(tx, account.name(), identity, groupLifetime);
    boolean changed = account.missing() || !account.groups().equals(identity.prefixedGroups());
    if (changed) {
      AuditStore.add(
          tx,
          actor,
          "user.sync",
          account.name(),
          Map.of("missing", false, "groups", identity.prefixedGroups()));
    }
    return changed;
  }

  /**
   * Shuts out a user whom the source no longer has, and tells whether that is news. Nothing is
   * deleted, as a wrong filter can make everyone look gone.
   */
  boolean lose(Handle tx, Actor actor, Account account) {
    if (!account.missing()) {
      AccountStore.markMissing(tx, account.name());
      AuditStore.add(tx, actor, "user.sync", account.name(), Map.of("missing", true));
    }
    return !account.missing();
  }
}
