package flyloft.archive;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.inventory.Inventory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exports and imports. No method closes a stream that it is given.
 *
 * <p>In an import, a bad entry is counted and the rest go on. A bad archive is a 400 Problem, and
 * what came before the fault stays imported.
 */
public final class Archives {
  /** In bytes. A larger entry is rejected unread. */
  public static final int MAX_ENTRY_SIZE = 128 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Archives.class);
  private static final Progress LOGGED = message -> LOG.warn("Importing an archive: {}", message);

  private final Inventory inventory;
  private final Database database;
  private final Clock clock;
  private final Actor actor;

  public Archives(Inventory inventory, Database database, Clock clock, Actor actor) {
    this.actor = actor;
    this.inventory = inventory;
    this.database = database;
    this.clock = clock;
  }

  public void export(OutputStream out) {
    export(out, LOGGED);
  }

  /** Writes everything as of one moment. After a failure, the archive is visibly cut short. */
  public void export(OutputStream out, Progress progress) {
    audit("inventory.export", "archive");
    // A connection of its own, since a slow reader may keep it for hours.
    try (Database own = database.separatePool("flyloft-export", 1, "SET jit = off")) {
      ArchiveWriter archive = new ArchiveWriter(out, clock.instant());
      own.inTransaction(
          tx -> {
            PayloadStore.takeSnapshot(tx);
            for (Folder folder : Folder.values()) {
              PayloadStore.forEach(
                  tx,
                  folder,
                  payload -> {
                    archive.add(folder.path(payload), payload.json());
                    progress.step();
                  });
            }
          });
      archive.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads an archive through, and refuses it if its bytes have changed. An import would find that
   * out only at the end, having stored the changed data.
   */
  public static void refuseIfCorrupt(InputStream archive) throws IOException {
    ArchiveReader.refuseIfCorrupt(archive);
  }

  public ImportSummary importFrom(InputStream in) {
    return importFrom(in, LOGGED);
  }

  public ImportSummary importFrom(InputStream in, Progress progress) {
    ArchiveReader archive = new ArchiveReader(in);
    audit("inventory.import", "archive");
    Import run = new Import(inventory, database, progress);
    run.read(archive);
    if (!archive.isFlylofts()) {
      progress.warn(
          "PuppetDB's archives do not mark inactive nodes, so any in this one came as active");
    }
    return run.summary();
  }

  /** {@code nodes} is PuppetDB's answer for its inactive nodes, which stay so. */
  public ImportSummary importFrom(InputStream in, InputStream nodes, Progress progress)
      throws IOException {
    ArchiveReader archive = new ArchiveReader(in);
    audit("inventory.import", "archive");
    Import run = new Import(inventory, database, progress);
    Rows.forEach(nodes, "The list of nodes", run::markIfInactive);
    if (!run.summary().isComplete()) {
      throw Problem.invalid("The archive was not imported: mend the list of nodes first");
    }
    run.read(archive);
    return run.summary();
  }

  /** All that a running PuppetDB holds, with packages and with inactive nodes as they are. */
  public ImportSummary importFrom(PuppetDb source, Progress progress) {
    audit("inventory.import", source.toString());
    Import run = new Import(inventory, database, progress);
    try {
      new LiveImport(source, run).all();
    } catch (IOException e) {
      throw unreadable(source, e);
    } catch (UncheckedIOException e) {
      throw unreadable(source, Objects.requireNonNull(e.getCause()));
    }
    return run.summary();
  }

  // The work is many transactions, or only reads. Its entry comes first, so none goes unrecorded.
  private void audit(String action, String object) {
    database.run(db -> AuditStore.add(db, actor, action, object));
  }

  private static UncheckedIOException unreadable(PuppetDb source, IOException cause) {
    return new UncheckedIOException(
        "Cannot import from " + source + ": " + PuppetDb.why(cause), cause);
  }
}
