package flyloft.doctor;

import flyloft.db.Inspection;
import java.io.IOException;
import java.util.List;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;

/** Whether the schema is this version's, or a start can make it so. */
record Schema(Postgres postgres) {
  void check(Notes notes) throws IOException {
    List<String> tables = postgres.tables();
    Inspection inspection = postgres.inspection();
    String schema = "The schema " + inspection.schema();
    if (!DiagnosisStore.mayBuild(postgres.session(), inspection.schema())) {
      notes.fail(
          schema + " cannot be made or changed by Flyloft's user.",
          "Make that user the owner of the database, or of the schema.");
    } else if (tables.isEmpty()) {
      notes.otherwiseOk(schema + " is made at the first start.");
    } else if (!tables.contains("flyway_schema_history")) {
      notes.fail(
          schema + " holds tables that Flyloft did not make.",
          "Name an empty or a new one in flyloft.database.schema.");
    } else {
      checkMigrations(notes, schema, inspection.migrations());
    }
  }

  private static void checkMigrations(Notes notes, String schema, List<MigrationInfo> migrations) {
    List<MigrationState> states = migrations.stream().map(MigrationInfo::getState).toList();
    for (MigrationInfo migration : migrations) {
      MigrationState state = migration.getState();
      if (state.isFailed()
          || state == MigrationState.IGNORED
          || state == MigrationState.MISSING_SUCCESS
          || !migration.isChecksumMatching()) {
        notes.fail(
            schema + " and this jar disagree on migration " + migration.getVersion() + ".",
            "Install the Flyloft that made this database, or restore a backup.");
      }
    }
    if (states.contains(MigrationState.PENDING)) {
      notes.warn(
          schema + " is older than this jar.",
          "Take a backup, and restart Puppet Server, which migrates it.");
    }
    if (states.contains(MigrationState.FUTURE_SUCCESS)) {
      notes.warn(schema + " is newer than this jar.", "Upgrade Flyloft on this server.");
    }
    notes.otherwiseOk(schema + " is up to date.");
  }
}
