package flyloft.inventory;

import flyloft.db.Database;
import flyloft.secrets.Redactor;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Hears of each write in that write's own transaction, to pass it on durably. */
public interface Outbox {
  Outbox NONE =
      new Outbox() {
        @Override
        public boolean takes(Command command) {
          return false;
        }

        @Override
        public void add(Handle tx, Command command, Redactor redactor) {}
      };

  /** While it takes none of its commands, an unchanged run needs no transaction. */
  boolean takes(Command command);

  /** Whether this report, which an agent has sent, must come with {@link Report#asSent}. */
  default boolean needsAsSent(Report report) {
    return false;
  }

  /** Called for what it takes, with the node locked, and not for a command that was ignored. */
  void add(Handle tx, Command command, Redactor redactor);

  /** Returns how many waiting commands hold a secret, and if it {@code writes}, takes that out. */
  default int scrub(Database database, Redactor redactor, boolean writes) {
    return 0;
  }

  default Outbox and(Outbox other) {
    List<Outbox> both = List.of(this, other);
    return new Outbox() {
      @Override
      public boolean takes(Command command) {
        return both.stream().anyMatch(each -> each.takes(command));
      }

      @Override
      public boolean needsAsSent(Report report) {
        return both.stream().anyMatch(each -> each.needsAsSent(report));
      }

      @Override
      public void add(Handle tx, Command command, Redactor redactor) {
        both.stream()
            .filter(each -> each.takes(command))
            .forEach(each -> each.add(tx, command, redactor));
      }

      @Override
      public int scrub(Database database, Redactor redactor, boolean writes) {
        return both.stream().mapToInt(each -> each.scrub(database, redactor, writes)).sum();
      }
    };
  }
}
