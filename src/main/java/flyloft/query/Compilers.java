package flyloft.query;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Client;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The Puppet Servers that use Flyloft as their PuppetDB, and would put its answers into catalogs.
 * One that is listed gets real values. Any other is known by the data that it has produced, and is
 * refused an answer that redaction has changed.
 */
public final class Compilers {
  private static final String IS_UNLISTED =
      "SELECT count(*) FROM producer WHERE name = $1 AND name NOT IN (SELECT name FROM server)";

  private static final String FINGERPRINT =
      "(SELECT sum(hashtextextended(CAST(answer AS text), 0)) FROM ($1) AS answer)";

  private final List<String> listed;
  private final RealValues real;

  public Compilers(Settings settings, Keyring keyring) {
    listed = settings.texts("secrets.compilers");
    real = new RealValues(keyring);
  }

  /** Whether this client is such a server, listed or not. */
  public boolean includes(Client client, Database database) {
    return client.authenticated()
        && (listed.contains(client.name())
            || database.query(
                    db ->
                        db.select(IS_UNLISTED.replace("$1", "?"), client.name())
                            .mapTo(long.class)
                            .one())
                > 0);
  }

  /** What to run in this session in place of each of the client's statements. */
  UnaryOperator<Sql> viewOf(Client client, Session session) {
    if (!client.authenticated()) {
      return statement -> statement;
    } else if (listed.contains(client.name())) {
      return statement -> real.of(session, statement);
    }
    boolean compiles = session.number(Sql.of(IS_UNLISTED, Sql.string(client.name()))) > 0;
    return statement -> compiles ? ifExact(client, session, statement) : statement;
  }

  private Sql ifExact(Client client, Session session, Sql statement) {
    Sql unredacted = real.of(session, statement);
    Sql differs =
        Sql.of(
            "SELECT CAST($1 IS DISTINCT FROM $2 AS integer)",
            Sql.of(FINGERPRINT, statement),
            Sql.of(FINGERPRINT, unredacted));
    if (!unredacted.equals(statement) && session.number(differs) > 0) {
      session.close();
      throw new Problem(
          403,
          "Forbidden: %s compiles catalogs, and redaction changes this answer."
                  .formatted(client.name())
              + " To give it the real values, add it to flyloft.secrets.compilers");
    }
    return statement;
  }
}
