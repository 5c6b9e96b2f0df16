package flyloft.forwarding;

import flyloft.forwarding.QueueStore.Waiting;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Somewhere that a queue is sent. */
public interface Destination {
  /** What became of an entry. */
  enum Outcome {
    SENT,
    /** It will be tried again. */
    FAILED,
    /** The destination will never take it. */
    REFUSED,
    /** The queue was over its limit. */
    DROPPED;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** {@code why} is for the log. */
  record Verdict(Outcome outcome, String why) {}

  /** Names its queue. */
  String key();

  /**
   * Empty if there is no longer anything to send. A failure that may be this one entry's is a
   * verdict, and one that all would meet is an exception.
   */
  Optional<Verdict> send(Handle db, Waiting waiting) throws IOException;

  /** Drops what is over its limits, and returns how many entries that was. */
  int trim(Handle db, long waiting);

  /** Hears of all that is counted for it. */
  default void note(Handle db, Verdict verdict, int count) {}
}
