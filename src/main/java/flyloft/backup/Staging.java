package flyloft.backup;

import flyloft.db.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** A schema that no server reads, in which a restore is made ready. Closing drops what is left. */
final class Staging implements AutoCloseable {
  private final Postgres postgres;
  private final Handle db;
  private final String name;

  /** The caller holds the restore's lock, so what has this name is from one that was killed. */
  Staging(Postgres postgres, Handle db) {
    this.postgres = postgres;
    this.db = db;
    name = "flyloft_restoring_" + Integer.toHexString(postgres.schema().hashCode());
    SchemaStore.dropWithContents(db, name);
  }

  String name() {
    return name;
  }

  /** Fills it from the backup, and brings it up to this version. */
  void load(BackupFile file) throws IOException {
    int major = SchemaStore.postgresMajor(db);
    ProcessBuilder restore =
        postgres.program(
            major,
            "pg_restore",
            List.of("--no-owner", "--no-privileges", "--no-tablespaces", "--file=-"));
    ProcessBuilder psql =
        postgres
            .program(major, "psql", psqlArguments(file.manifest().schema()))
            .redirectOutput(Redirect.DISCARD);
    try (Pipeline pipeline = new Pipeline(restore, psql)) {
      try (InputStream dump = file.dump();
          OutputStream input = pipeline.input()) {
        dump.transferTo(input);
      } catch (IOException perhapsABrokenPipe) {
        pipeline.requireSuccess("The restore");
        throw perhapsABrokenPipe;
      }
      pipeline.requireSuccess("The restore");
    }
    SchemaStore.pointFunctionsHome(db, name);
    postgres.migrate(name);
    SchemaStore.analyze(db, name);
  }

  // A dump can be loaded only under its schema's own name. Whatever has that name steps aside for
  // one transaction, which nobody else can see.
  private List<String> psqlArguments(String dumped) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--no-password",
                "--no-psqlrc",
                "--single-transaction",
                "--set=ON_ERROR_STOP=1",
                // Otherwise an error would quote the row.
                "--set=VERBOSITY=terse"));
    boolean taken = SchemaStore.exists(db, dumped);
    String aside = name + "_aside";
    if (taken) {
      arguments.add("--command=" + SchemaStore.renaming(dumped, aside));
    }
    arguments.add("--file=-");
    arguments.add("--command=" + SchemaStore.renaming(dumped, name));
    if (taken) {
      arguments.add("--command=" + SchemaStore.renaming(aside, dumped));
    }
    return arguments;
  }

  @Override
  public void close() {
    SchemaStore.dropWithContents(db, name);
  }
}
