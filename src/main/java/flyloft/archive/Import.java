package flyloft.archive;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.archive.ArchiveReader.Entry;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.Command;
import flyloft.inventory.CommandType;
import flyloft.inventory.Inventory;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jdbi.v3.core.JdbiException;

/**
 * One import. Each entry commits by itself, and is skipped if the database has it or something
 * newer. So the database is the only record of progress, and running it again resumes it.
 */
final class Import {
  private static final int REJECTIONS_KEPT = 100;

  private final Inventory inventory;
  private final Database database;
  private final Clock clock;
  private final Progress progress;
  private final List<Rejection> rejections = new ArrayList<>();
  private long imported;
  private long skipped;
  private long rejected;

  Import(Inventory inventory, Database database, Clock clock, Progress progress) {
    this.inventory = inventory;
    this.database = database;
    this.clock = clock;
    this.progress = progress;
  }

  void read(InputStream in) {
    ArchiveReader archive = new ArchiveReader(in);
    try (Lanes lanes = new Lanes()) {
      for (Optional<Entry> next = archive.next(); next.isPresent(); next = archive.next()) {
        Entry entry = next.get();
        if (entry.size() > Archives.MAX_ENTRY_SIZE) {
          reject(
              entry.path(),
              "It has %d bytes, and the limit is %d"
                  .formatted(entry.size(), Archives.MAX_ENTRY_SIZE));
        } else {
          byte[] content = archive.content();
          lanes.run(
              entry.folder().node(entry.path()),
              content.length,
              () -> attempt(entry.path(), () -> store(archive, entry.folder(), content)));
        }
      }
      lanes.finish();
    }
  }

  /** Takes one row of PuppetDB's {@code /nodes}. */
  void markInactive(JsonNode node) {
    attempt("inactive node " + node.path("certname").asText(), () -> mark(node));
  }

  /** As {@link #markInactive}, but counts only a node that has gone inactive since. */
  void markInactiveAgain(JsonNode node) {
    try {
      if (mark(node)) {
        count(true);
      }
    } catch (Problem problem) {
      // A bad row was named the first time.
      if (problem.status() >= 500) {
        throw problem;
      }
    }
  }

  private boolean store(ArchiveReader archive, Folder folder, byte[] content) {
    if (folder == Folder.INACTIVE) {
      return mark(Json.readSent(content, "The entry"));
    }
    return apply(folder, folder.type().parse(archive.version(folder), content, clock.instant()));
  }

  // An equal time would replace, and an archive's copy lacks the secrets that the stored one has.
  private boolean apply(Folder folder, Command command) {
    boolean known =
        folder != Folder.REPORTS
            && database.query(
                db -> ImportStore.has(db, folder, command.certname(), command.producedAt()));
    return !known && inventory.apply(command);
  }

  // Only data from a later time revives a node, so its own may follow the mark.
  private boolean mark(JsonNode fields) {
    InactiveNode node = InactiveNode.parse(fields);
    boolean deactivated = node.deactivated().filter(at -> deactivate(node, at)).isPresent();
    boolean expired = node.expired().filter(at -> expire(node.certname(), at)).isPresent();
    return deactivated || expired;
  }

  private boolean deactivate(InactiveNode node, Instant at) {
    CommandType type = Folder.INACTIVE.type();
    byte[] payload =
        Json.write(Map.of("certname", node.certname(), "producer_timestamp", at.toString()));
    return apply(Folder.INACTIVE, type.parse(type.version(), payload, clock.instant()));
  }

  private boolean expire(String certname, Instant at) {
    if (database.query(db -> ImportStore.addExpired(db, certname, at))) {
      return true;
    }
    boolean due = database.query(db -> ImportStore.mayExpire(db, certname, at));
    if (due) {
      inventory.expire(certname, at);
    }
    return due;
  }

  // A fault of the entry is counted. One of the database ends the import.
  private void attempt(String entry, BooleanSupplier work) {
    try {
      count(work.getAsBoolean());
    } catch (Problem problem) {
      if (problem.status() >= 500) {
        throw problem;
      }
      reject(entry, problem.getMessage());
    } catch (JdbiException e) {
      if (!(e.getCause() instanceof SQLException cause)
          || !String.valueOf(cause.getSQLState()).matches("(22|23|54).*")) {
        throw e;
      }
      reject(entry, "Postgres cannot hold it: " + cause.getMessage());
    }
  }

  private synchronized void count(boolean stored) {
    if (stored) {
      imported++;
    } else {
      skipped++;
    }
    progress.step();
  }

  private synchronized void reject(String entry, String reason) {
    Rejection rejection = new Rejection(entry, reason);
    if (rejected++ < REJECTIONS_KEPT) {
      rejections.add(rejection);
    }
    progress.rejected(rejection);
    progress.step();
  }

  synchronized ImportSummary summary() {
    return new ImportSummary(imported, skipped, rejected, List.copyOf(rejections));
  }
}
