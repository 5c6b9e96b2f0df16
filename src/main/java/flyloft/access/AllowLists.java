package flyloft.access;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Client;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Listing a certificate lends it one's own permissions, as far as the list takes them. It then acts
 * for that user, within their grants as they are at each request, so nobody gains by editing a
 * list.
 */
public record AllowLists(Settings settings, Database database) {
  public static final String SWITCH = "puppet-enterprise.enabled";
  private static final int MOST_ENTRIES = 1000;

  /** A listed certificate. */
  public record Entry(
      String list, String certname, @Nullable String user, List<String> permissions) {}

  /** One list. Its certnames are sorted, and its serial number rises when they change. */
  public record State(List<String> certnames, long serialNumber, Instant lastEdited) {}

  /** By list and certname. */
  public List<Entry> entries() {
    return database.query(AllowListStore::entries);
  }

  public State state(AllowList list) {
    return database.query(db -> AllowListStore.state(db, list));
  }

  /** Empty unless the client's certificate is on the list, and whoever listed it is enabled. */
  public Optional<Caller> caller(AllowList list, Client client) {
    if (!client.authenticated() || !settings.flag(SWITCH)) {
      return Optional.empty();
    }
    return database.query(
        db ->
            AllowListStore.usable(db, list, client.name())
                .map(entry -> caller(db, entry, client.address())));
  }

  private static Caller caller(Handle db, Entry entry, String address) {
    String user = entry.user();
    List<Grant> held =
        user == null ? Caller.unlimited(Actor.SYSTEM).grants() : TeamStore.grantsOf(db, user);
    List<Grant> lent = new ArrayList<>();
    for (String permission : entry.permissions()) {
      held.stream()
          .filter(grant -> grant.gives(Permission.named(permission)))
          .forEach(
              grant -> lent.add(Grant.of(grant.id(), permission, grant.rule(), grant.object())));
    }
    Actor actor =
        new Actor(
            Objects.requireNonNullElse(user, entry.certname()),
            "allow-listed certificate " + entry.certname(),
            address);
    return new Caller(actor, user, null, lent);
  }

  /** The edit gets the list under its lock, and gives all the certnames that it is to have. */
  public State edit(Caller caller, AllowList list, Function<State, Collection<String>> edit) {
    return database.transaction(
        tx -> {
          UserStore.takeTurn(tx);
          State before = AllowListStore.state(tx, list);
          Set<String> wanted = new TreeSet<>(edit.apply(before));
          List<String> lent =
              list.permissions().stream().filter(caller::hasSome).map(Object::toString).toList();
          if (!wanted.equals(Set.copyOf(before.certnames()))) {
            if (lent.isEmpty() && !caller.has(Permission.ACCESS_WRITE)) {
              throw needsOneOf(list);
            }
            replace(tx, caller, list, before.certnames(), wanted, lent);
          }
          // A client that finds itself listed never adds itself again, whatever its user has
          // gained.
          for (String certname : AllowListStore.widen(tx, list, caller.user(), lent)) {
            audit(tx, caller, "allow-list.widen", list, certname, lent);
          }
          return AllowListStore.state(tx, list);
        });
  }

  private static void replace(
      Handle tx,
      Caller caller,
      AllowList list,
      List<String> before,
      Set<String> wanted,
      List<String> lent) {
    if (wanted.size() > MOST_ENTRIES) {
      throw Problem.invalid("An allow-list has at most " + MOST_ENTRIES + " certnames");
    }
    for (String certname : before) {
      if (!wanted.contains(certname)) {
        AllowListStore.remove(tx, list, certname);
        AuditStore.add(
            tx, caller.actor(), "allow-list.remove", certname, Map.of("list", list.toString()));
      }
    }
    for (String certname : wanted) {
      if (!before.contains(certname)) {
        if (lent.isEmpty()) {
          throw needsOneOf(list);
        }
        AllowListStore.add(tx, list, checked(certname), caller.user(), lent);
        audit(tx, caller, "allow-list.add", list, certname, lent);
      }
    }
    AllowListStore.markEdited(tx, list);
  }

  private static void audit(
      Handle tx, Caller caller, String action, AllowList list, String certname, List<String> lent) {
    AuditStore.add(
        tx, caller.actor(), action, certname, Map.of("list", list.toString(), "permissions", lent));
  }

  private static Problem needsOneOf(AllowList list) {
    return new Problem(
        403,
        "To change the allow-list '%s', this needs one of the permissions %s"
            .formatted(list, list.permissions()));
  }

  private static String checked(String certname) {
    if (!certname.matches("[\\p{Graph}&&[^*/,]]{1,255}")) {
      throw Problem.invalid(
          "An allow-list takes exact certnames without patterns, not '%.100s'".formatted(certname));
    }
    return certname;
  }
}
