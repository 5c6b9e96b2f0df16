package flyloft.forwarding;

import flyloft.archive.PuppetDb;
import flyloft.forwarding.Delivery.Answer;
import flyloft.forwarding.QueueStore.Waiting;
import java.io.IOException;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A PuppetDB that is sent every command. */
record OtherPuppetDb(PuppetDb puppetDb, int maxWaiting) implements Destination {
  private static final Logger LOG = LoggerFactory.getLogger(OtherPuppetDb.class);

  @Override
  public String key() {
    return puppetDb.toString();
  }

  @Override
  public Optional<Verdict> send(Handle db, Waiting waiting) throws IOException {
    Optional<Delivery> delivery = Delivery.of(db, key(), waiting);
    if (delivery.isEmpty()) {
      return Optional.empty();
    }
    Answer answer = delivery.get().postTo(puppetDb);
    return Optional.of(new Verdict(outcome(answer), answer.text()));
  }

  private static Outcome outcome(Answer answer) throws IOException {
    if (answer.status() / 100 == 2) {
      return Outcome.SENT;
    } else if (answer.refusesTheCommand()) {
      return Outcome.REFUSED;
    } else if (answer.status() == 500) {
      return Outcome.FAILED;
    }
    throw new IOException(answer.text());
  }

  @Override
  public int trim(Handle db, long waiting) {
    if (waiting <= maxWaiting) {
      return 0;
    }
    int dropped = QueueStore.dropOldest(db, key(), waiting - maxWaiting);
    LOG.error(
        "Dropped {} commands for {}: more than {} were waiting (forwarding.max-waiting)",
        dropped,
        key(),
        maxWaiting);
    return dropped;
  }
}
