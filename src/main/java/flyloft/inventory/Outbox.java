package flyloft.inventory;

import flyloft.db.Database;
import flyloft.secrets.Redactor;
import org.jdbi.v3.core.Handle;

/** Hears of each write in that write's own transaction, to pass it on durably. */
public interface Outbox {
  Outbox NONE =
      new Outbox() {
        @Override
        public boolean isOn() {
          return false;
        }

        @Override
        public void add(Handle tx, Command command, Redactor redactor) {}
      };

  /** While it is off, an unchanged run needs no transaction. */
  boolean isOn();

  /** Called with the command's node locked, and not for a command that was ignored. */
  void add(Handle tx, Command command, Redactor redactor);

  /** Returns how many waiting commands hold a secret, and if it {@code writes}, takes that out. */
  default int scrub(Database database, Redactor redactor, boolean writes) {
    return 0;
  }
}
