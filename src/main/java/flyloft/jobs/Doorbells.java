package flyloft.jobs;

import flyloft.db.Database;
import flyloft.http.EventStream;
import flyloft.http.Json;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The agents that are connected to this server. It tells them when to claim. */
final class Doorbells {
  /** Each ring costs a TLS handshake, so a large job must not ring all at once. */
  private static final int MOST_UNANSWERED = 64;

  private static final long ANSWER_TIME = Duration.ofSeconds(2).toNanos();
  private static final long RING_AGAIN = Duration.ofSeconds(20).toNanos();
  private static final String RING = EventStream.event("work", Json.MAPPER.createObjectNode());

  private final Database database;
  private final String server;
  private final ConcurrentMap<String, Bell> connected = new ConcurrentHashMap<>();
  private final Set<String> unsaved = ConcurrentHashMap.newKeySet();
  private final Set<String> answers = ConcurrentHashMap.newKeySet();
  private final ConcurrentMap<String, Long> rungAt = new ConcurrentHashMap<>();

  private final class Bell extends EventStream {
    private final String certname;
    private volatile boolean ringing;
    private volatile boolean replaced;

    Bell(String certname) {
      this.certname = certname;
    }

    @Override
    public @Nullable String poll() {
      if (ringing) {
        ringing = false;
        return RING;
      }
      return replaced ? null : "";
    }

    @Override
    public void close() {
      if (connected.remove(certname, this)) {
        unsaved.add(certname);
      }
    }
  }

  Doorbells(Database database, String server) {
    this.database = database;
    this.server = server;
    database.run(db -> AgentStore.disconnectAll(db, server));
  }

  /** A node has one connection to a server, so a new one ends the old. */
  EventStream connect(String certname) {
    Bell bell = new Bell(certname);
    Bell old = connected.put(certname, bell);
    if (old != null) {
      old.replaced = true;
    }
    rungAt.remove(certname);
    unsaved.add(certname);
    return bell;
  }

  /** Once its claim has ended. */
  void answered(String certname) {
    answers.add(certname);
  }

  int connected() {
    return connected.size();
  }

  /** Called by one thread. */
  void tick() {
    save();
    // Before the query, which may miss a claim that ends meanwhile and so ring that agent in vain.
    for (String certname : List.copyOf(answers)) {
      answers.remove(certname);
      rungAt.remove(certname);
    }
    if (connected.isEmpty()) {
      return;
    }
    Set<String> due =
        new LinkedHashSet<>(
            database.query(db -> AgentStore.withWork(db, server, MOST_UNANSWERED, rungAt.size())));
    long now = System.nanoTime();
    rungAt
        .entrySet()
        .removeIf(it -> !due.contains(it.getKey()) || now - it.getValue() > RING_AGAIN);
    long unanswered = rungAt.values().stream().filter(at -> now - at < ANSWER_TIME).count();
    for (String certname : due) {
      Bell bell = connected.get(certname);
      if (bell != null
          && unanswered < MOST_UNANSWERED
          && rungAt.putIfAbsent(certname, now) == null) {
        bell.ringing = true;
        unanswered++;
      }
    }
  }

  private void save() {
    List<String> changed = List.copyOf(unsaved);
    if (changed.isEmpty()) {
      return;
    }
    changed.forEach(unsaved::remove);
    List<String> here = changed.stream().filter(connected::containsKey).toList();
    try {
      database.inTransaction(
          tx -> {
            AgentStore.disconnect(tx, server, changed);
            AgentStore.connect(tx, server, here);
          });
    } catch (RuntimeException e) {
      unsaved.addAll(changed);
      throw e;
    }
  }
}
