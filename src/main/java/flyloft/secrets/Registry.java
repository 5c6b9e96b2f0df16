package flyloft.secrets;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.secrets.Secret.Origin;
import flyloft.secrets.SecretStore.Found;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What operators do with secrets. Nothing here gives a value back. */
public final class Registry {
  private static final int LONGEST_LABEL = 500;

  private final Database database;
  private final SecretStore store;

  public Registry(Database database, Keyring keyring) {
    this.database = database;
    store = new SecretStore(keyring);
  }

  /** Refuses a value that cannot be a secret, with the reason. */
  public static void check(String value) {
    Fitness.objection(value)
        .ifPresent(
            why -> {
              throw Problem.invalid("The value cannot be a secret: " + why);
            });
  }

  /** A value that is registered already keeps its id and label. */
  public Secret register(Actor actor, String value, String label) {
    check(value);
    if (label.length() > LONGEST_LABEL || !Json.isStorable(label)) {
      throw Problem.invalid("'label' must be text of at most " + LONGEST_LABEL + " characters");
    }
    if (!Redactor.of(List.of(value)).text(label).equals(label)) {
      throw Problem.invalid("'label' is shown to others, so it must not hold the value");
    }
    String secret = Fitness.normalised(value);
    return database.transaction(
        tx -> {
          int added = addMissing(tx, Origin.REGISTERED, Map.of(secret, label));
          long id = Objects.requireNonNull(store.find(tx, List.of(secret), "").get(secret)).id();
          AuditStore.add(
              tx, actor, "secret.register", "" + id, Map.of("label", label, "new", added > 0));
          return SecretStore.byId(tx, id).orElseThrow();
        });
  }

  /** Takes each value with its label, all or none. Returns how many were new. */
  public int importAll(Actor actor, String source, Map<String, String> labels) {
    Map<String, String> secrets = new LinkedHashMap<>();
    labels.keySet().forEach(Registry::check);
    labels.forEach((value, label) -> secrets.putIfAbsent(Fitness.normalised(value), label));
    return database.transaction(
        tx -> {
          int added = addMissing(tx, Origin.IMPORTED, secrets);
          AuditStore.add(
              tx, actor, "secret.import", source, Map.of("found", secrets.size(), "new", added));
          return added;
        });
  }

  /** For values that a change brings with it. Short ones and plain words are left out. */
  public void registerWhatIsFit(Handle tx, Map<String, String> labels) {
    Map<String, String> fit = new LinkedHashMap<>();
    labels.forEach(
        (value, label) -> Fitness.worthLearning(value).forEach(it -> fit.putIfAbsent(it, label)));
    if (!fit.isEmpty()) {
      addMissing(tx, Origin.REGISTERED, fit);
    }
  }

  // A learned secret gives way, as more follows from an operator's word.
  private int addMissing(Handle tx, Origin origin, Map<String, String> labels) {
    SecretStore.lock(tx);
    Map<String, Found> found = store.find(tx, List.copyOf(labels.keySet()), "");
    SecretStore.remove(
        tx,
        found.values().stream()
            .filter(it -> it.origin() == Origin.LEARNED)
            .map(Found::id)
            .toList());
    found.values().removeIf(it -> it.origin() == Origin.LEARNED);
    Map<String, String> missing = new LinkedHashMap<>(labels);
    missing.keySet().removeAll(found.keySet());
    return missing.isEmpty() ? 0 : store.add(tx, origin, missing).size();
  }

  public Secret get(long id) {
    return database.query(db -> SecretStore.byId(db, id)).orElseThrow(() -> unknown(id));
  }

  /** {@code certname} keeps only those that the node's compiles have used. */
  public List<Secret> list(
      @Nullable Origin origin, @Nullable String certname, long after, int limit) {
    return database.query(db -> SecretStore.list(db, origin, certname, after, limit));
  }

  public void remove(Actor actor, long id) {
    database.inTransaction(
        tx -> {
          SecretStore.lock(tx);
          Secret secret = SecretStore.byId(tx, id).orElseThrow(() -> unknown(id));
          SecretStore.remove(tx, List.of(id));
          Map<String, String> details =
              Map.of("label", secret.label(), "origin", SecretStore.name(secret.origin()));
          AuditStore.add(tx, actor, "secret.remove", "" + id, details);
        });
  }

  /** Removes the learned secrets that only this node has used. Returns how many. */
  public int forget(Actor actor, String certname) {
    return database.transaction(
        tx -> {
          SecretStore.lock(tx);
          int removed = SecretStore.remove(tx, SecretStore.learnedOnlyFrom(tx, certname));
          AuditStore.add(tx, actor, "secret.forget", certname, Map.of("count", removed));
          return removed;
        });
  }

  private static Problem unknown(long id) {
    return Problem.notFound("There is no secret " + id);
  }
}
