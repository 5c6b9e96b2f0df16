package flyloft.inventory;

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
        public void add(Handle tx, Command command) {}
      };

  /** While it is off, an unchanged run needs no transaction. */
  boolean isOn();

  /** Called with the command's node locked, and not for a command that was ignored. */
  void add(Handle tx, Command command);
}
