package flyloft.access;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import java.time.Duration;
import java.util.Map;

/**
 * Audits refused sign-ins. Past an hourly allowance they are only counted, so that a stranger
 * cannot flood the trail. Tokens have an allowance of their own: a forgotten script must not hide
 * guesses.
 */
public record Refusals(Database database) {
  private static final int MOST_FROM_A_NETWORK = 20;
  private static final int MOST_IN_ALL = 200;
  private static final Duration WINDOW = Duration.ofHours(1);
  private static final String OMITTED = "omitted";
  private static final Duration UNTIL_SUMMED_UP = Duration.ofDays(365);

  /** The actor's name must be empty or a real one, as a mistyped name may be a password. */
  public void ofSignIn(Actor actor, String reason) {
    add("sign-in", actor, reason);
  }

  void ofToken(Actor actor, String reason) {
    add("token", actor, reason);
  }

  private void add(String kind, Actor actor, String reason) {
    String all = "refused " + kind;
    String network = all + " " + Networks.of(actor.address());
    database.inTransaction(
        tx -> {
          if (TallyStore.count(tx, all) < MOST_IN_ALL
              && TallyStore.add(tx, network, WINDOW).count() <= MOST_FROM_A_NETWORK
              && TallyStore.add(tx, all, WINDOW).count() <= MOST_IN_ALL) {
            AuditStore.add(tx, actor, "sign-in.refuse", actor.name(), Map.of("reason", reason));
          } else {
            TallyStore.add(tx, OMITTED, UNTIL_SUMMED_UP);
          }
        });
  }

  /** Writes one entry for all that were only counted since the last call. */
  public void sumUp() {
    database.inTransaction(
        tx -> {
          long count = TallyStore.clear(tx, OMITTED);
          if (count > 0) {
            AuditStore.add(tx, Actor.SYSTEM, "sign-in.omit", "", Map.of("refusals", count));
          }
        });
  }
}
