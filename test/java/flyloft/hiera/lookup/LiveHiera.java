package flyloft.hiera.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.hiera.Address;
import flyloft.hiera.Datum;
import flyloft.hiera.Edit;
import flyloft.hiera.Hiera;
import flyloft.hiera.Item;
import flyloft.hiera.Values;
import flyloft.http.Json;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes to a running sandbox's Hiera as a command would, and at the end removes what it wrote. */
public final class LiveHiera implements AutoCloseable {
  public static final String HIERA_YAML =
      """
      version: 5
      hierarchy:
        - {name: Flyloft, lookup_key: flyloft_lookup}
      """;

  private final Database database;
  private final Hiera hiera;
  private final Set<Address> written = new LinkedHashSet<>();

  public LiveHiera(Sandbox sandbox) throws IOException {
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    database = Database.visit(settings);
    hiera = new Hiera(settings, database, Keyring.open(settings, database));
  }

  /** In {@code json}, an apostrophe stands for a double quote, and a backtick for an apostrophe. */
  public static Datum datum(String level, String key, String json) {
    String text = json.replace('\'', '"').replace('`', '\'');
    return new Datum(level, key, Values.of(Json.read(text.getBytes(UTF_8))));
  }

  void set(String level, String key, String json) {
    put(datum(level, key, json));
  }

  public void put(Item... items) {
    put(List.of(items));
  }

  public void put(Collection<? extends Item> items) {
    hiera.save(Actor.SYSTEM, "", items.stream().map(Edit::put).toList());
    items.forEach(item -> written.add(item.address()));
  }

  public void remove(Address address) {
    hiera.save(Actor.SYSTEM, "", List.of(Edit.remove(address)));
    written.remove(address);
  }

  @Override
  public void close() {
    try (database;
        hiera) {
      if (!written.isEmpty()) {
        hiera.save(Actor.SYSTEM, "", written.stream().map(Edit::remove).toList());
      }
    }
  }
}
