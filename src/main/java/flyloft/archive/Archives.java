package flyloft.archive;

import flyloft.db.Database;
import flyloft.inventory.Inventory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;

/** Exports and imports. No method closes the stream that it is given. */
public final class Archives {
  /** In bytes. A larger entry is rejected unread. */
  public static final int MAX_ENTRY_SIZE = 128 << 20;

  private final Inventory inventory;
  private final Database database;
  private final Clock clock;

  public Archives(Inventory inventory, Database database, Clock clock) {
    this.inventory = inventory;
    this.database = database;
    this.clock = clock;
  }

  public void export(OutputStream out) {
    export(out, Progress.NONE);
  }

  /** Writes everything as of one moment. After a failure, the archive is visibly cut short. */
  public void export(OutputStream out, Progress progress) {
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

  public ImportSummary importFrom(InputStream in) {
    return importFrom(in, Progress.NONE);
  }

  /**
   * A bad entry is counted and the rest go on. A bad archive is a 400 Problem, and what came before
   * the fault stays imported.
   */
  public ImportSummary importFrom(InputStream in, Progress progress) {
    Import run = new Import(inventory, database, clock, progress);
    run.read(in);
    return run.summary();
  }

  /** Asks for the inactive nodes before the archive, and again after it for any that went since. */
  public ImportSummary importFrom(PuppetDb source, Progress progress) {
    Import run = new Import(inventory, database, clock, progress);
    try {
      source.forEachInactiveNode(run::markInactive);
      try (InputStream archive = source.archive()) {
        run.read(archive);
      }
      source.forEachInactiveNode(run::markInactiveAgain);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read from " + source + ": " + PuppetDb.why(e), e);
    }
    return run.summary();
  }
}
