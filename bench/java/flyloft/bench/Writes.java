package flyloft.bench;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;

/** Bytes of tables and indexes, and of WAL. */
record Writes(double disk, double wal) {
  static Writes soFar(Sandbox sandbox) {
    String[] figures =
        sql(sandbox, "SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '0/0'")
            .split("\\|");
    return new Writes(Double.parseDouble(figures[0]), Double.parseDouble(figures[1]));
  }

  /** As the superuser, who in the stock stack has PuppetDB's password. */
  static String sql(Sandbox sandbox, String statement) {
    String url = sandbox.env("DATABASE_URL").replace("//puppetdb:", "//postgres:");
    return Outcome.run("psql", "-XAt", url, "-c", statement).orThrow().output().strip();
  }

  Writes since(Writes before, double factor) {
    return new Writes((disk - before.disk) * factor, (wal - before.wal) * factor);
  }

  @Override
  public String toString() {
    return Measurement.format("%.0f MB of disk, %.0f MB of WAL", disk / 1e6, wal / 1e6);
  }
}
