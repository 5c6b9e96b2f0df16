package flyloft.backup;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.config.Settings;
import flyloft.db.Inspection;
import flyloft.db.Postgres;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.secrets.KeyFile;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jdbi.v3.core.Handle;

/** Writes one moment of the database to a file. It migrates nothing, and servers may be running. */
public record Backup(Settings settings, Actor actor, Key key) {
  private static final String VERSION =
      Objects.requireNonNullElse(Backup.class.getPackage().getImplementationVersion(), "0.0.0");

  /** Whether the file holds the encryption key too. */
  public enum Key {
    INCLUDED,
    LEFT_OUT
  }

  /** The file appears whole or not at all. */
  public Manifest writeTo(Path file) throws IOException {
    if (Files.exists(file, NOFOLLOW_LINKS)) {
      throw Problem.invalid(file + " exists already. Give the name of a new file");
    }
    Path dir = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(dir) || !Files.isWritable(dir)) {
      throw Problem.invalid(dir + " is not a directory that this user can write to");
    }
    if (Inspection.of(settings).kind() == Inspection.Kind.MANAGED_NOT_MADE) {
      throw Problem.invalid(
          "There is nothing to back up: %s has no Postgres, and flyloft.database.url is not set"
              .formatted(settings.path("data-dir")));
    }
    // Only its owner can read a temporary file.
    Path draft = Files.createTempFile(dir, ".flyloft-backup", null);
    draft.toFile().deleteOnExit();
    try (Postgres postgres = Postgres.visit(settings);
        Handle db = postgres.connect(postgres.schema())) {
      Manifest manifest = db.inTransaction(tx -> write(postgres, tx, draft));
      AuditStore.add(
          db,
          actor,
          "backup.create",
          file.toAbsolutePath().toString(),
          Map.of("with_key", key == Key.INCLUDED));
      Files.move(draft, file, ATOMIC_MOVE);
      try (FileChannel entry = FileChannel.open(dir)) {
        entry.force(true);
      }
      return manifest;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  // pg_dump shares this transaction's snapshot, so the manifest describes what it dumps.
  private Manifest write(Postgres postgres, Handle tx, Path draft) throws IOException {
    String snapshot = SchemaStore.exportSnapshot(tx);
    List<String> keyIds =
        SchemaStore.hasTable(tx, postgres.schema(), "keyring")
            ? KeyFile.acceptedIds(tx)
            : List.of();
    if (keyIds.isEmpty()) {
      throw Problem.invalid(
          "There is nothing to back up: Flyloft has not run on the schema %s of %s"
              .formatted(postgres.schema(), postgres));
    }
    Instant takenAt = SchemaStore.now(tx);
    int major = SchemaStore.postgresMajor(tx);
    Map<String, String> sha256 = new TreeMap<>();
    try (FileOutputStream out = new FileOutputStream(draft.toFile());
        ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16))) {
      if (key == Key.INCLUDED) {
        zip.putNextEntry(new ZipEntry(BackupFile.KEY));
        sha256.put(BackupFile.KEY, BackupFile.copy(new ByteArrayInputStream(keyOf(keyIds)), zip));
      }
      zip.putNextEntry(new ZipEntry(BackupFile.DUMP));
      sha256.put(BackupFile.DUMP, dump(postgres, major, snapshot, zip));
      Manifest manifest =
          new Manifest(
              Manifest.FORMAT,
              VERSION,
              takenAt.toString(),
              postgres.schema(),
              SchemaStore.lastMigration(tx),
              major,
              keyIds,
              sha256);
      zip.putNextEntry(new ZipEntry(BackupFile.MANIFEST));
      zip.write(Json.write(manifest));
      zip.finish();
      zip.flush();
      out.getFD().sync();
      return manifest;
    }
  }

  private byte[] keyOf(List<String> keyIds) throws IOException {
    KeyFile file = KeyFile.of(settings);
    return file.content()
        .filter(content -> KeyFile.holdsOneOf(keyIds, content))
        .orElseThrow(
            () ->
                Problem.invalid(
                    "%s is missing, or is not the database's key (%s). Copy it from another server"
                        .formatted(file.path(), String.join(" or ", keyIds))));
  }

  private static String dump(Postgres postgres, int major, String snapshot, OutputStream out)
      throws IOException {
    String schema = SchemaStore.quoted(postgres.schema());
    List<String> arguments =
        List.of(
            "--no-password",
            "--format=custom",
            "--snapshot=" + snapshot,
            "--schema=" + schema,
            "--exclude-table-data=" + schema + ".cached_catalog");
    try (Pipeline dump = new Pipeline(postgres.program(major, "pg_dump", arguments))) {
      String sha256 = BackupFile.copy(dump.output(), out);
      dump.requireSuccess("The backup");
      return sha256;
    }
  }
}
