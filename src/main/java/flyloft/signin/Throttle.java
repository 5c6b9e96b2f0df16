package flyloft.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.access.Names;
import flyloft.access.Networks;
import flyloft.access.TallyStore;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Limits guesses across the cluster. A guess is counted before it is checked, and taken back unless
 * it was wrong, so guesses in parallel cannot pass the limit.
 *
 * <p>Guesses from a network where the user has signed in before are counted apart from all others.
 * So a stranger can shut a user out only from new places.
 */
public record Throttle(Limits limits, Database database, Keyring keyring) {
  private static final int MOST_REDIRECTS = 600;

  /** The wrong passwords that one window may hold. */
  record Limits(int perUser, int perAddress, Duration window) {}

  private record Allowance(String key, int most) {}

  /** Runs the check, whose empty answer means a wrong password, or refuses with 429. */
  <T> Optional<T> guess(String user, String address, Supplier<Optional<T>> check) {
    String network = Networks.of(address);
    List<Allowance> allowances =
        database.query(db -> AttemptStore.isFamiliar(db, user, network))
            ? List.of(new Allowance(userKey(user) + " " + network, limits.perUser))
            : List.of(
                new Allowance(addressKey(address), limits.perAddress),
                new Allowance(userKey(user), limits.perUser));
    spend(allowances, "Too many wrong passwords");
    boolean wrong = false;
    try {
      Optional<T> found = check.get();
      wrong = found.isEmpty();
      return found;
    } finally {
      if (!wrong) {
        database.run(db -> allowances.forEach(each -> TallyStore.takeBack(db, each.key)));
      }
    }
  }

  /** Counts a leg of a sign-in at a provider, as each makes this server call out. */
  void redirect(String address) {
    spend(
        List.of(new Allowance(addressKey(address) + " redirects", MOST_REDIRECTS)),
        "Too many sign-ins from this address");
  }

  // The refusal rolls back what was added, so knocking makes no wait longer.
  private void spend(List<Allowance> allowances, String complaint) {
    database.inTransaction(
        tx -> {
          for (Allowance allowance : allowances) {
            TallyStore.Tally tally = TallyStore.add(tx, allowance.key, limits.window);
            if (tally.count() > allowance.most) {
              throw Problem.tooManyRequests(complaint + ". Try again later", tally.left());
            }
          }
        });
  }

  /** Forgets the wrong passwords of a user, of an address, or of both. */
  public void unlock(Actor actor, @Nullable String user, @Nullable String address) {
    if (user == null && address == null) {
      throw Problem.invalid("Give 'user' or 'address'");
    }
    database.inTransaction(
        tx -> {
          if (address != null) {
            clear(tx, actor, addressKey(address.strip()), address);
          }
          if (user != null) {
            clear(tx, actor, userKey(Names.folded(user.strip())), user);
          }
        });
  }

  private static void clear(Handle tx, Actor actor, String key, String object) {
    AuditStore.add(
        tx, actor, "sign-in.unlock", object, Map.of("attempts", TallyStore.clear(tx, key)));
  }

  private static String addressKey(String address) {
    return "address " + Networks.of(address);
  }

  // A keyed digest, as what was typed for a name may be a password.
  private String userKey(String user) {
    return "user " + HexFormat.of().formatHex(keyring.digest(("sign-in " + user).getBytes(UTF_8)));
  }
}
