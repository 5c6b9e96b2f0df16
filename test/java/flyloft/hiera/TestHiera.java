package flyloft.hiera;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.cli.TestCommands;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** An empty Hiera with the level {@code role/%{facts.role}}, its API and its commands. */
public final class TestHiera implements AutoCloseable {
  public final Settings settings;
  public final TestApi api;
  public final Sender admin;
  private final Path config;

  public TestHiera(String moreHocon) {
    settings = TestPostgres.settings(moreHocon);
    api = new TestApi(settings);
    admin = api.user("ann", "*");
    String block = settings.read("*", "", all -> all.root().render());
    config = write(settings.path("data-dir").resolve("flyloft.conf"), "flyloft " + block);
    admin.send("PUT /hiera/level", "{'template': 'role/%{facts.role}'}").ok();
  }

  /** An apostrophe stands for a double quote, and a backquote for an apostrophe. */
  public static byte[] json(String text) {
    return text.replace('\'', '"').replace('`', '\'').getBytes(UTF_8);
  }

  public static Object value(String json) {
    return Values.of(Json.read(json(json)));
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Answer set(String level, String key, String value) {
    return set(admin, level, key, value);
  }

  public Answer set(Sender sender, String level, String key, String value) {
    String body = "{'level': '%s', 'key': '%s', 'value': %s}".formatted(level, key, value);
    return sender.send("PUT /hiera/value", json(body));
  }

  public Answer declare(String key, String body) {
    return admin.with("if-match", "*").send("PATCH /hiera/keys/" + key, body);
  }

  public Snapshot snapshot() {
    return api.services.hiera().snapshots().current();
  }

  /** The stored value as JSON, or "unset". */
  public String stored(String level, String key) {
    Datum datum = snapshot().datum(level, key);
    return datum == null ? "unset" : Values.text(datum.value()).replace('"', '\'');
  }

  /** {@code puppetserver flyloft ...}: the exit status, a space, and what it printed. */
  public String cli(String... arguments) {
    return TestCommands.run(
        Stream.concat(Stream.of(arguments), Stream.of("--config", config.toString()))
            .toArray(String[]::new));
  }

  @Override
  public void close() {
    api.close();
  }
}
