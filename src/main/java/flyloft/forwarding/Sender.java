package flyloft.forwarding;

import flyloft.archive.PuppetDb;
import flyloft.archive.Rejection;
import flyloft.db.Database;
import flyloft.forwarding.Destination.Outcome;
import flyloft.forwarding.Destination.Verdict;
import flyloft.forwarding.QueueStore.Waiting;
import flyloft.http.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one destination's queue until its thread is interrupted. It works in rounds, each under a
 * lock that all servers share, so a server that cannot reach the destination gives way to the next.
 */
final class Sender implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
  private static final Duration IDLE = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final int BATCH = 100;
  private static final int BATCHES_IN_A_ROUND = 10;
  private static final int MOST_HELD_NODES = 20;

  private final Destination destination;
  private final String key;
  private final Database database;
  private final Counters counters;

  // Of the current round.
  private final Set<String> heldNodes = new HashSet<>();
  private boolean progressed;
  private String trouble = "";

  Sender(Destination destination, Database database, Counters counters) {
    this.destination = destination;
    key = destination.key();
    this.database = database;
    this.counters = counters;
  }

  @Override
  public void run() {
    int failures = 0;
    while (!Thread.currentThread().isInterrupted()) {
      round();
      if (progressed && failures > 0 && trouble.isEmpty()) {
        LOG.info("Forwarding to {} works again", key);
      }
      failures = trouble.isEmpty() ? 0 : progressed ? 1 : failures + 1;
      long wait = Math.min(LONGEST_WAIT.toMillis(), IDLE.toMillis() << Math.min(failures, 10));
      if (failures > 0 && !Thread.currentThread().isInterrupted()) {
        LOG.warn("Forwarding to {} failed, and goes on in {} ms: {}", key, wait, trouble);
      }
      try {
        Thread.sleep(progressed && failures == 0 ? 0 : wait);
      } catch (InterruptedException stopping) {
        return;
      }
    }
  }

  private void round() {
    heldNodes.clear();
    progressed = false;
    trouble = "";
    try {
      database.run(this::sendUnlessAnotherIs);
    } catch (Problem databaseAway) {
      trouble = databaseAway.getMessage();
    } catch (RuntimeException e) {
      trouble = e.toString();
      LOG.debug("Forwarding to {} failed", key, e);
    }
  }

  private void sendUnlessAnotherIs(Handle db) {
    if (QueueStore.oldest(db, key, heldNodes, 1).isEmpty() || !QueueStore.tryLock(db, key)) {
      return;
    }
    try {
      for (int batch = 0; batch < BATCHES_IN_A_ROUND; batch++) {
        List<Waiting> oldest = QueueStore.oldest(db, key, heldNodes, BATCH);
        if (oldest.isEmpty()) {
          return;
        }
        for (Waiting waiting : oldest) {
          if (Thread.currentThread().isInterrupted() || heldNodes.size() == MOST_HELD_NODES) {
            return;
          }
          if (!heldNodes.contains(waiting.certname())) {
            send(db, waiting);
          }
        }
      }
    } catch (IOException e) {
      trouble = PuppetDb.why(e);
      if (!Thread.currentThread().isInterrupted()) {
        counters.count(db, destination, new Verdict(Outcome.FAILED, trouble), 1);
      }
    } finally {
      QueueStore.unlock(db, key);
    }
  }

  private void send(Handle db, Waiting waiting) throws IOException {
    Verdict verdict = destination.send(db, waiting).orElse(null);
    if (verdict != null) {
      counters.count(db, destination, verdict, 1);
      if (verdict.outcome() == Outcome.REFUSED) {
        LOG.error("{} refused {}, which is dropped: {}", key, describe(waiting), verdict.why());
      } else if (verdict.outcome() == Outcome.FAILED) {
        // The fault may be this one entry's, so only its node waits for the next round.
        heldNodes.add(waiting.certname());
        trouble = "to " + describe(waiting) + " " + verdict.why();
        return;
      }
    }
    QueueStore.remove(db, key, waiting.id());
    progressed = true;
  }

  private static String describe(Waiting waiting) {
    return waiting.command() + " for " + Rejection.printable(waiting.certname());
  }
}
