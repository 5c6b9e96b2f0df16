package flyloft.forwarding;

import flyloft.archive.PuppetDb;
import flyloft.archive.Rejection;
import flyloft.db.Database;
import flyloft.forwarding.Counters.Outcome;
import flyloft.forwarding.Delivery.Answer;
import flyloft.forwarding.QueueStore.Waiting;
import flyloft.http.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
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

  private final PuppetDb destination;
  private final String url;
  private final Database database;
  private final Counters counters;

  // Of the current round.
  private final Set<String> heldNodes = new HashSet<>();
  private boolean progressed;
  private String trouble = "";

  Sender(PuppetDb destination, Database database, Counters counters) {
    this.destination = destination;
    url = destination.toString();
    this.database = database;
    this.counters = counters;
  }

  @Override
  public void run() {
    int failures = 0;
    while (!Thread.currentThread().isInterrupted()) {
      round();
      if (progressed && failures > 0 && trouble.isEmpty()) {
        LOG.info("Forwarding to {} works again", url);
      }
      failures = trouble.isEmpty() ? 0 : progressed ? 1 : failures + 1;
      long wait = Math.min(LONGEST_WAIT.toMillis(), IDLE.toMillis() << Math.min(failures, 10));
      if (failures > 0 && !Thread.currentThread().isInterrupted()) {
        LOG.warn("Forwarding to {} failed, and goes on in {} ms: {}", url, wait, trouble);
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
      LOG.debug("Forwarding to {} failed", url, e);
    }
  }

  private void sendUnlessAnotherIs(Handle db) {
    if (QueueStore.oldest(db, url, heldNodes, 1).isEmpty() || !QueueStore.tryLock(db, url)) {
      return;
    }
    try {
      for (int batch = 0; batch < BATCHES_IN_A_ROUND; batch++) {
        List<Waiting> oldest = QueueStore.oldest(db, url, heldNodes, BATCH);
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
      counters.count(url, Outcome.FAILED, 1);
      trouble = PuppetDb.why(e);
    } finally {
      QueueStore.unlock(db, url);
    }
  }

  private void send(Handle db, Waiting waiting) throws IOException {
    Optional<Delivery> delivery = Delivery.of(db, url, waiting);
    if (delivery.isPresent()) {
      Answer answer = delivery.get().postTo(destination);
      if (answer.status() / 100 == 2) {
        counters.count(url, Outcome.SENT, 1);
      } else if (answer.refusesTheCommand()) {
        counters.count(url, Outcome.REFUSED, 1);
        LOG.error("{} refused {}, which is dropped: {}", url, describe(waiting), answer.text());
      } else if (answer.status() == 500) {
        // The fault may be this one command's, so only its node waits for the next round.
        counters.count(url, Outcome.FAILED, 1);
        heldNodes.add(waiting.certname());
        trouble = "to " + describe(waiting) + " " + answer.text();
        return;
      } else {
        throw new IOException(answer.text());
      }
    }
    QueueStore.remove(db, url, waiting.id());
    progressed = true;
  }

  private static String describe(Waiting waiting) {
    return waiting.command() + " for " + Rejection.printable(waiting.certname());
  }
}
