package flyloft.secrets;

import flyloft.secrets.SecretStore.Added;
import java.util.List;
import java.util.stream.Stream;

/**
 * The secrets at one version. Those that came since the last full build have small automatons of
 * their own, so a compile that brings a new secret does not pay for all the others.
 */
public final class Known {
  static final Known NOTHING = of(new Added(0, 0, List.of(), List.of()));

  /** Holds if {@code :secrets} is the current version, so that a statement can check it itself. */
  public static final String IS_CURRENT =
      " :secrets = (SELECT coalesce(max(version), 0) FROM change_version WHERE topic = '%s') "
          .formatted(SecretStore.TOPIC);

  private record Tiers(boolean learned, Patterns base, List<String> recent, Patterns ofRecent) {
    static Tiers of(List<String> secrets, boolean learned) {
      Patterns base = Redactor.patterns(secrets.stream(), learned);
      return new Tiers(learned, base, List.of(), Patterns.NONE);
    }

    Tiers plus(List<String> more) {
      List<String> all = Stream.concat(recent.stream(), more.stream()).toList();
      return more.isEmpty()
          ? this
          : new Tiers(learned, base, all, Redactor.patterns(all.stream(), learned));
    }

    Redactor redactor() {
      return new Redactor(List.of(base, ofRecent));
    }
  }

  private final long version;
  private final int total;
  private final Tiers registered;
  private final Tiers learned;
  private final Redactor all;

  private Known(Added state, Tiers registered, Tiers learned) {
    version = state.version();
    total = state.total();
    this.registered = registered;
    this.learned = learned;
    all = registered.redactor().and(learned.redactor());
  }

  static Known of(Added all) {
    return new Known(all, Tiers.of(all.registered(), false), Tiers.of(all.learned(), true));
  }

  /** False once a secret was removed, or the database was restored from a backup. */
  boolean lacksOnly(Added added) {
    return added.version() >= version
        && added.total() == total + added.registered().size() + added.learned().size();
  }

  Known plus(Added added) {
    return new Known(added, registered.plus(added.registered()), learned.plus(added.learned()));
  }

  int total() {
    return total;
  }

  int recent() {
    return registered.recent().size() + learned.recent().size();
  }

  public long version() {
    return version;
  }

  /** For every secret. */
  public Redactor redactor() {
    return all;
  }

  /** For those that an operator registered or imported. */
  public Redactor registered() {
    return registered.redactor();
  }

  Redactor learned() {
    return learned.redactor();
  }
}
