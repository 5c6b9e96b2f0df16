package flyloft.doctor;

import flyloft.config.SettingException;
import flyloft.db.Inspection;
import flyloft.db.Inspection.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Checks the database and the way to it, and keeps the connection for the checks that follow. */
final class Postgres implements AutoCloseable {
  private static final int OLDEST = 15;
  private static final String SESSION_MODE =
      "Connect to Postgres directly, or set PgBouncer's pool_mode = session for this database.";
  private static final String WHY_SESSIONS =
      " Flyloft needs sessions of its own: it keeps advisory locks, LISTEN, time limits and"
          + " prepared statements in them. Two servers could hold one queue's lock at once.";

  private final Configuration configuration;
  private @Nullable Handle db;
  private CannotTell whyUnconnected = CannotTell.untilPassed("database");
  private boolean sessionIsSound;

  Postgres(Configuration configuration) {
    this.configuration = configuration;
  }

  Inspection inspection() {
    return Inspection.of(configuration.settings("database"));
  }

  void check(Notes notes) throws IOException {
    Inspection inspection = inspection();
    Kind kind = inspection.kind();
    if (kind == Kind.MANAGED_NOT_MADE) {
      try {
        inspection.findPrograms();
      } catch (SettingException e) {
        notes.fail(
            "There is no database.url, and no initdb to make a Postgres with.",
            "Install Postgres, or set flyloft.database.managed.bin-dir or flyloft.database.url.");
        return;
      }
      whyUnconnected = new CannotTell("The managed Postgres is made at the first start.");
      throw whyUnconnected;
    }
    if (kind == Kind.MANAGED_STOPPED) {
      whyUnconnected = new CannotTell("The managed Postgres runs only while the server does.");
      throw whyUnconnected;
    }
    try {
      db = open(inspection);
    } catch (SQLException e) {
      notes.fail(
          "Cannot connect to " + inspection.describe() + ": " + e.getMessage(),
          remedy(e, inspection));
      return;
    }
    checkServer(notes, connection(), inspection.describe());
  }

  private static Handle open(Inspection inspection) throws IOException, SQLException {
    var connection = inspection.connect();
    return Jdbi.open(() -> connection);
  }

  private static String remedy(SQLException failure, Inspection inspection) {
    if (String.valueOf(failure.getMessage()).contains("unsupported startup parameter")) {
      return "That is PgBouncer. Connect to Postgres directly. Or else give PgBouncer pool_mode ="
          + " session and ignore_startup_parameters = search_path,extra_float_digits, and run: "
          + setSearchPath(inspection);
    }
    if (inspection.kind() != Kind.EXTERNAL) {
      return "Restart Puppet Server. If that fails, read postgres/postgres.log in flyloft.data-dir.";
    }
    return switch (String.valueOf(failure.getSQLState())) {
      case "28000", "28P01" -> "Correct the user and the password, or Postgres's pg_hba.conf.";
      case "3D000" -> "Create that database, owned by Flyloft's user.";
      default -> "See that Postgres runs, and that flyloft.database.url reaches it from here.";
    };
  }

  private static String setSearchPath(Inspection inspection) {
    return "ALTER ROLE <Flyloft's user> SET search_path = " + inspection.schema();
  }

  private static void checkServer(Notes notes, Handle db, String address) {
    int major = Integer.parseInt(DiagnosisStore.setting(db, "server_version_num")) / 10_000;
    if (major < OLDEST) {
      notes.fail("Postgres " + major + " is too old.", "Upgrade it to " + OLDEST + " or later.");
    }
    if (DiagnosisStore.isStandby(db)) {
      notes.fail(
          address + " leads to a standby, and to no primary.",
          "Add the primary to flyloft.database.url, or promote the standby.");
    } else if (DiagnosisStore.setting(db, "transaction_read_only").equals("on")) {
      notes.fail(address + " is read-only.", "Turn default_transaction_read_only off.");
    }
    String encoding = DiagnosisStore.setting(db, "server_encoding");
    if (!encoding.equals("UTF8")) {
      notes.warn(
          "The database's encoding is " + encoding + ", and facts may hold any character.",
          "Move to a database that was created with ENCODING 'UTF8'.");
    }
    for (String setting : List.of("fsync", "synchronous_commit")) {
      if (DiagnosisStore.setting(db, setting).equals("off")) {
        notes.warn(
            setting + " is off, so a crash can lose what was acknowledged.",
            "Turn " + setting + " on in Postgres.");
      }
    }
    notes.otherwiseOk("Postgres " + major + " at " + address + " is the primary.");
  }

  void checkPooler(Notes notes) throws IOException {
    Handle first = connection();
    Inspection inspection = inspection();
    boolean shared;
    try (Handle second = open(inspection)) {
      shared = shareSessions(first, second);
    } catch (SQLException e) {
      notes.fail(
          "A second connection failed: " + e.getMessage(),
          "Raise the limit on connections, in Postgres or in its pooler.");
      return;
    }
    if (shared) {
      notes.fail(
          "A pooler in transaction or statement mode stands before Postgres." + WHY_SESSIONS,
          SESSION_MODE);
    }
    if (!DiagnosisStore.looksFirstIn(first, inspection.schema())) {
      notes.fail(
          "The search_path that Flyloft asks for does not reach Postgres.",
          "Run this, and have the pooler reconnect: " + setSearchPath(inspection));
      return;
    }
    sessionIsSound = !shared;
    notes.otherwiseOk("Each connection has a session of its own.");
  }

  // The turns are uneven, or a pooler that takes two sessions in rotation would pass.
  private static boolean shareSessions(Handle first, Handle second) {
    Set<Integer> ofFirst = new HashSet<>();
    Set<Integer> ofSecond = new HashSet<>();
    for (int round = 0; round < 3; round++) {
      ofFirst.add(DiagnosisStore.backend(first));
      ofFirst.add(DiagnosisStore.backend(first));
      ofSecond.add(DiagnosisStore.backend(second));
    }
    return ofFirst.size() > 1 || ofSecond.size() > 1 || ofFirst.equals(ofSecond);
  }

  Handle connection() {
    if (db == null) {
      throw whyUnconnected;
    }
    return db;
  }

  /** For work that names Flyloft's tables, or that sets something in its session. */
  Handle session() {
    Handle connected = connection();
    if (!sessionIsSound) {
      throw CannotTell.untilPassed("pooler");
    }
    return connected;
  }

  /** Those in Flyloft's schema. */
  List<String> tables() {
    return DiagnosisStore.tables(session(), inspection().schema());
  }

  @Override
  public void close() {
    if (db != null) {
      db.close();
    }
  }
}
