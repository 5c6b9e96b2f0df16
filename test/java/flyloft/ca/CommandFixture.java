package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditEntry;
import flyloft.audit.AuditStore;
import flyloft.cli.TestCommands;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs commands on one database, and reads its audit trail. */
abstract class CommandFixture extends CaFixture {
  final Settings settings = TestPostgres.settings("");
  private long seen;

  /** The exit status, and then all that was printed. */
  String run(String line, Object... more) {
    Path conf = TestCadir.write(dir.resolve("flyloft.conf"), "flyloft {" + hocon("") + "}");
    return TestCommands.run(
        Stream.concat(
                Stream.of(line.split(" ")),
                Stream.concat(Stream.of(more), Stream.of("--config", conf)))
            .map(String::valueOf)
            .toArray(String[]::new));
  }

  String hocon(String more) {
    return Stream.of(
                "data-dir", "database.url", "database.user", "database.password", "database.schema")
            .map(name -> name + ": \"" + settings.text(name) + "\"\n")
            .reduce("", String::concat)
        + more;
  }

  /** The entries that were written since the last call, the oldest first. */
  List<AuditEntry> newEntries(Database database) {
    var all = new AuditStore.Filter(null, null, null, null, null);
    List<AuditEntry> entries =
        database.query(db -> AuditStore.list(db, all, Long.MAX_VALUE, 1000)).stream()
            .filter(entry -> entry.id() > seen)
            .sorted(Comparator.comparing(AuditEntry::id))
            .toList();
    entries.forEach(entry -> seen = entry.id());
    return entries;
  }

  /** Each is an action and its object. Returns their details. */
  List<JsonNode> assertAudited(Database database, Actor actor, String... wanted) {
    List<AuditEntry> entries = newEntries(database);
    assertThat(entries).map(entry -> entry.action() + " " + entry.object()).containsExactly(wanted);
    assertThat(entries)
        .allSatisfy(
            entry ->
                assertThat(new Actor(entry.actor(), entry.via(), entry.address()))
                    .isEqualTo(actor));
    return entries.stream().map(AuditEntry::details).toList();
  }
}
