package flyloft.backup;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.store.AuthorityStore;
import flyloft.config.Settings;
import flyloft.db.Postgres;
import flyloft.db.Server;
import flyloft.db.ServerStore;
import flyloft.http.Problem;
import flyloft.jobs.RestoredJobs;
import flyloft.puppet.SavedSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Puts a backup in place. All the work is done in a {@link Staging} schema, which gets the real
 * name in one last transaction. So no server ever finds half a restore, or one whose serials and
 * jobs have yet to be made safe.
 */
public record Restore(Settings settings, Actor actor, InPlace inPlace) {
  private static final DateTimeFormatter SUFFIX =
      DateTimeFormatter.ofPattern("'before_'yyyyMMdd_HHmmss").withZone(ZoneOffset.UTC);
  // With the suffix, it fills the 63 characters of a name in Postgres.
  private static final int LONGEST_PREFIX = 40;

  /** What to do about data, or another key, that is in the way. */
  public enum InPlace {
    REFUSE,
    SET_ASIDE
  }

  /**
   * What the operator has to know.
   *
   * @param environments those whose deployed code goes back too
   */
  public record Outcome(
      Manifest manifest,
      RestoredJobs givenUp,
      List<String> environments,
      Optional<String> keptSchema,
      Optional<Path> writtenKey,
      Optional<Path> keptKey) {}

  public Outcome from(Path path) throws IOException {
    try (BackupFile file = BackupFile.open(path)) {
      KeyChange key = new KeyChange(settings, file, inPlace);
      try (Postgres postgres = Postgres.visit(settings);
          Handle db = postgres.connect(postgres.schema())) {
        if (!SchemaStore.tryToLock(db, postgres.schema())) {
          throw Problem.invalid("Another restore to " + postgres + " is under way");
        }
        requireTheWayClear(postgres, db);
        try (Staging staging = new Staging(postgres, db)) {
          requireNotNewer(
              file.manifest(),
              postgres.newestMigration(staging.name()),
              SchemaStore.postgresMajor(db));
          staging.load(file);
          RestoredJobs givenUp;
          List<String> environments;
          try (Handle staged = postgres.connect(staging.name())) {
            requireTheCaKept(db, staged);
            givenUp = staged.inTransaction(tx -> rewind(tx, path, file.manifest()));
            environments = RewindStore.deployedEnvironments(staged);
          }
          Optional<String> kept = putInPlace(postgres, db, staging, key);
          return new Outcome(
              file.manifest(), givenUp, environments, kept, key.written(), key.kept());
        }
      }
    }
  }

  private static void requireNotNewer(Manifest manifest, int migration, int postgres) {
    if (manifest.migration() > migration) {
      throw Problem.invalid(
          "The backup has schema version %d, and this Flyloft knows up to %d. Install a newer one"
              .formatted(manifest.migration(), migration));
    }
    if (manifest.postgres() > postgres) {
      throw Problem.invalid(
          "The backup is from Postgres %d, and cannot go into the older Postgres %d"
              .formatted(manifest.postgres(), postgres));
    }
  }

  private void requireTheWayClear(Postgres postgres, Handle db) {
    if (SchemaStore.hasTable(db, postgres.schema(), "server")) {
      List<String> up = ServerStore.list(db).stream().filter(Server::up).map(Server::name).toList();
      if (!up.isEmpty()) {
        throw Problem.invalid(
            "Stop these servers first: %s. One that was killed counts as running for 30 seconds"
                .formatted(String.join(", ", up)));
      }
    }
    // Servers that have outlived their database are in no register, but still hold its data.
    List<String> clients = SchemaStore.clients(db, postgres.applicationName());
    if (!clients.isEmpty()) {
      throw Problem.invalid(
          "Stop Flyloft's servers and commands first: Postgres has connections named '%s' from %s"
              .formatted(postgres.applicationName(), String.join(", ", clients)));
    }
    if (inPlace == InPlace.REFUSE && SchemaStore.holdsData(db, postgres.schema())) {
      throw Problem.invalid(
          "The schema %s of %s holds data. With --replace it is kept under another name"
              .formatted(postgres.schema(), postgres));
    }
  }

  /** The server has retired its cadir, so without the database's CA it would not start. */
  private void requireTheCaKept(Handle live, Handle staged) {
    if (hasCa(live) && !hasCa(staged) && !hasWholeCadir()) {
      throw Problem.invalid(
          "The database has the agents' CA, and the backup is from before that. Take a later"
              + " backup, or first export the CA on this server with `enable --ca stock`");
    }
  }

  private static boolean hasCa(Handle db) {
    return AuthorityStore.findSigner(db, Space.AGENTS).isPresent();
  }

  private boolean hasWholeCadir() {
    return SavedSettings.read(settings).filter(it -> Cadir.of(it).missing().isEmpty()).isPresent();
  }

  private RestoredJobs rewind(Handle tx, Path path, Manifest manifest) {
    Instant now = SchemaStore.now(tx);
    RewindStore.leapCounters(tx, Instant.parse(manifest.takenAt()), now);
    RewindStore.markServersStopped(tx);
    RestoredJobs givenUp = RestoredJobs.giveUp(tx, now);
    AuditStore.add(
        tx,
        actor,
        "backup.restore",
        path.toAbsolutePath().toString(),
        Map.of("taken_at", manifest.takenAt(), "given_up", givenUp));
    return givenUp;
  }

  /** Returns the new name of the schema that was there, if it held anything. */
  private Optional<String> putInPlace(Postgres postgres, Handle db, Staging staging, KeyChange key)
      throws IOException {
    String schema = postgres.schema();
    String suffix = SUFFIX.format(SchemaStore.now(db));
    String aside = schema.substring(0, Math.min(schema.length(), LONGEST_PREFIX)) + "_" + suffix;
    try {
      return db.inTransaction(
          tx -> {
            // Loading may have taken hours.
            requireTheWayClear(postgres, tx);
            boolean keep = SchemaStore.holdsData(tx, schema);
            if (keep) {
              SchemaStore.rename(tx, schema, aside);
            } else {
              SchemaStore.dropEmpty(tx, schema);
            }
            SchemaStore.rename(tx, staging.name(), schema);
            key.apply(suffix);
            return keep ? Optional.of(aside) : Optional.<String>empty();
          });
    } catch (IOException | RuntimeException e) {
      key.undo();
      throw e;
    }
  }
}
