package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.secrets.Secret.Origin;
import flyloft.secrets.SecretStore.Found;
import flyloft.secrets.SecretStore.Usage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes secrets from compiles. At a limit it learns no more: were the oldest dropped instead, one
 * node could push out the secrets of all others.
 */
public final class Learning {
  private static final Logger LOG = LoggerFactory.getLogger(Learning.class);

  private final Database database;
  private final SecretStore store;
  private final Secrets secrets;
  private final Usage limit;
  private final Usage nodeLimit;

  public Learning(Settings settings, Database database, Keyring keyring, Secrets secrets) {
    this.database = database;
    this.secrets = secrets;
    store = new SecretStore(keyring);
    LearningSettings limits = LearningSettings.from(settings);
    limit = limits.limit();
    nodeLimit = limits.nodeLimit();
  }

  /** Returns once every server's next write, and this server's log, will be without the values. */
  public void learn(String certname, Collection<String> values) {
    List<String> fit = values.stream().flatMap(Fitness::worthLearning).distinct().toList();
    if (fit.isEmpty()) {
      return;
    }
    Map<String, Found> found = database.query(db -> store.find(db, fit, certname));
    if (found.values().stream().filter(Found::used).count() < fit.size()) {
      database.inTransaction(tx -> add(tx, certname, fit));
    }
    secrets.current();
  }

  private void add(Handle tx, String certname, List<String> values) {
    SecretStore.lock(tx);
    Map<String, Found> found = store.find(tx, values, certname);
    List<Long> used = new ArrayList<>(found.values().stream().map(Found::id).toList());
    List<String> unknown = values.stream().filter(value -> !found.containsKey(value)).toList();
    Map<String, String> admitted = unknown.isEmpty() ? Map.of() : admit(tx, certname, unknown);
    if (!admitted.isEmpty()) {
      used.addAll(store.add(tx, Origin.LEARNED, admitted));
      AuditStore.add(tx, Actor.SYSTEM, "secret.learn", certname, Map.of("count", admitted.size()));
    }
    SecretStore.noteUse(tx, certname, used);
  }

  private Map<String, String> admit(Handle tx, String certname, List<String> values) {
    Usage all = SecretStore.usage(tx, null);
    Usage own = SecretStore.usage(tx, certname);
    int room = Math.min(limit.count() - all.count(), nodeLimit.count() - own.count());
    long bytes = Math.min(limit.bytes() - all.bytes(), nodeLimit.bytes() - own.bytes());
    Map<String, String> admitted = new LinkedHashMap<>();
    for (String value : values) {
      int size = value.getBytes(UTF_8).length;
      if (admitted.size() < room && size <= bytes) {
        admitted.put(value, certname);
        bytes -= size;
      }
    }
    if (admitted.size() < values.size()) {
      LOG.warn(
          "{} secrets of {} will not be redacted: a limit in flyloft.secrets.learning is reached",
          values.size() - admitted.size(),
          certname);
    }
    return admitted;
  }
}
