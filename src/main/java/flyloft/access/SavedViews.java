package flyloft.access;

import static java.util.Objects.requireNonNull;

import flyloft.access.SavedViewStore.SavedView;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.util.List;

/** One user's saved views. Nobody else can read them. */
public record SavedViews(Database database, Caller caller) {
  private static final int MOST = 100;
  private static final int LONGEST_NAME = 60;
  private static final int LONGEST_ADDRESS = 6000;

  public List<SavedView> list() {
    return database.query(db -> SavedViewStore.of(db, user()));
  }

  /** Replaces one of the same name. */
  public SavedView save(SavedView view) {
    if (view.name().isBlank() || view.name().length() > LONGEST_NAME) {
      throw Problem.invalid("'name' has 1 to " + LONGEST_NAME + " characters");
    }
    if (view.address().length() > LONGEST_ADDRESS
        || !view.address().matches("/[a-z]+(\\?[!-~]*)?")) {
      throw Problem.invalid(
          "'address' is like /nodes?status=failed, with at most "
              + LONGEST_ADDRESS
              + " characters");
    }
    database.inTransaction(
        tx -> {
          UserStore.takeTurn(tx);
          SavedViewStore.put(tx, user(), view);
          if (SavedViewStore.of(tx, user()).size() > MOST) {
            throw new Problem(409, "You have " + MOST + " saved views. Remove one first");
          }
          AuditStore.add(tx, caller.actor(), "view.save", view.name());
        });
    return view;
  }

  public void remove(String name) {
    database.inTransaction(
        tx -> {
          if (!SavedViewStore.delete(tx, user(), name)) {
            throw Problem.notFound("You have no view '%.100s'".formatted(name));
          }
          AuditStore.add(tx, caller.actor(), "view.delete", name);
        });
  }

  private String user() {
    return requireNonNull(caller.user(), "Only a user has views");
  }
}
