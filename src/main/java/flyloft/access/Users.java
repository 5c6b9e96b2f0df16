package flyloft.access;

import com.fasterxml.jackson.annotation.JsonInclude;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Precondition;
import flyloft.http.Problem;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Adds, changes and removes users. */
public record Users(Database database) {
  private static final int LONGEST_TEXT = 255;

  /** Null keeps a value, and empty text removes it. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Change(
      @Nullable String displayName,
      @Nullable String email,
      @Nullable String certname,
      @Nullable Boolean disabled) {
    public Change {
      for (String text : new String[] {displayName, email, certname}) {
        if (text != null && text.length() > LONGEST_TEXT) {
          throw Problem.invalid(
              "'%.40s...' is longer than %d characters".formatted(text, LONGEST_TEXT));
        }
      }
    }
  }

  public User get(String name) {
    return database.query(db -> UserStore.get(db, name));
  }

  public Optional<User> find(String name) {
    return database.query(db -> UserStore.find(db, name));
  }

  /** By name. */
  public List<User> list(String search, @Nullable String team, String after, int limit) {
    return database.query(db -> UserStore.list(db, search, team, after, limit));
  }

  /** A user without a password can act only by token or certificate. */
  public User add(
      Actor actor, String given, Change details, @Nullable String password, List<String> teams) {
    String name = Names.checked(given);
    String hash = password == null ? null : Passwords.hash(password);
    return database.transaction(
        tx -> {
          UserStore.takeTurn(tx);
          if (!UserStore.add(tx, name)) {
            throw new Problem(409, "There already is a user '" + name + "'");
          }
          update(tx, name, details);
          if (hash != null) {
            UserStore.setPassword(tx, name, hash);
          }
          AuditStore.add(tx, actor, "user.create", name, details);
          teams.forEach(team -> Teams.addMember(tx, actor, team, name));
          return UserStore.get(tx, name);
        });
  }

  public User change(Actor actor, String name, Change change, Precondition precondition) {
    return database.transaction(
        tx -> {
          User user = locked(tx, name, precondition);
          change(tx, actor, user.name(), change);
          return UserStore.get(tx, name);
        });
  }

  static void change(Handle tx, Actor actor, String name, Change change) {
    update(tx, name, change);
    AuditStore.add(tx, actor, "user.change", name, change);
  }

  private static void update(Handle tx, String name, Change change) {
    String certname = change.certname();
    if (certname != null
        && UserStore.withCertname(tx, certname).filter(it -> !it.name().equals(name)).isPresent()) {
      throw new Problem(409, "Another user has the certificate '" + certname + "'");
    }
    UserStore.update(tx, name, change);
  }

  /** Also ends the user's sessions, since whoever knew the old password may hold one. */
  public void setPassword(Actor actor, String name, String password, Precondition precondition) {
    String hash = Passwords.hash(password);
    database.inTransaction(
        tx -> {
          User user = locked(tx, name, precondition);
          if (!user.source().equals("local")) {
            throw new Problem(409, user.name() + " signs in through " + user.source());
          }
          UserStore.setPassword(tx, user.name(), hash);
          TokenStore.endSessions(tx, user.name());
          AuditStore.add(tx, actor, "user.set-password", user.name());
        });
  }

  /** Their tokens and memberships go too. */
  public void remove(Actor actor, String name, Precondition precondition) {
    database.inTransaction(
        tx -> {
          User user = locked(tx, name, precondition);
          UserStore.delete(tx, user.name());
          AuditStore.add(tx, actor, "user.delete", user.name(), user);
        });
  }

  /** For a change to a user from another package. Call it before reading what is to change. */
  public static void takeTurn(Handle tx) {
    UserStore.takeTurn(tx);
  }

  private static User locked(Handle tx, String name, Precondition precondition) {
    UserStore.takeTurn(tx);
    User user = UserStore.get(tx, name);
    precondition.check(user);
    return user;
  }
}
