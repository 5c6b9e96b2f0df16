package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.RetentionSettings;
import flyloft.query.pql.Pql;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;

/** Answers queries, on a pool of its own. A bad query is a 400 {@link Problem}. */
public final class Queries implements AutoCloseable {
  private static final Pattern AST_TEXT = Pattern.compile("[\\s\uFEFF]*+\\[");

  private final Duration timeout;
  private final Duration nodePurgeTtl;
  private final int maxSize;
  private final QueryStore store;
  // Apart, or a few slow dashboards would fail every catalog that calls puppetdb_query.
  private final QueryStore forCompiles;

  public Queries(Settings settings, Database database) {
    QuerySettings limits = QuerySettings.from(settings);
    timeout = limits.timeout();
    nodePurgeTtl = RetentionSettings.from(settings).nodePurgeTtl();
    maxSize = limits.maxSize();
    store = new QueryStore(database, limits.poolSize(), timeout);
    forCompiles = new QueryStore(database, limits.poolSize(), timeout);
  }

  /** The root route's answer to a PQL string or an AST array, in an order that never varies. */
  public byte[] answer(JsonNode query, NodeScope scope) {
    try (Answer answer = start(query, new SqlCompiler.Context(scope, nodePurgeTtl, true))) {
      return answer.readAllBytes();
    } catch (IOException e) {
      throw unwrapped(e);
    }
  }

  /** As {@link #answer} for all nodes, but as if nothing had been redacted. Only for a compile. */
  public byte[] answerWithRealValues(JsonNode query, Keyring keyring) {
    Statement statement =
        statement(query, new SqlCompiler.Context(NodeScope.ALL, nodePurgeTtl, true));
    Session session = forCompiles.open(timeout);
    Sql real = new RealValues(keyring).of(session, statement.sql());
    try (Answer answer = new Answer(session, statement.reading(real), Answer.Shape.ARRAY, false)) {
      return answer.readAllBytes();
    } catch (IOException e) {
      throw unwrapped(e);
    }
  }

  /** Hands over the rows of the root route's answer one by one, in constant memory. */
  public void forEachRow(JsonNode query, NodeScope scope, Consumer<JsonNode> consumer) {
    try (Answer answer = start(query, context(scope));
        MappingIterator<JsonNode> rows = Json.MAPPER.readerFor(JsonNode.class).readValues(answer)) {
      while (rows.hasNextValue()) {
        consumer.accept(rows.nextValue());
      }
    } catch (IOException e) {
      throw unwrapped(e);
    }
  }

  /** For another package's SQL, which gets a query's pool, snapshot and time limit. */
  public <T> T read(Function<Handle, T> work) {
    try (Session session = store.open(timeout)) {
      return session.withHandle(work);
    }
  }

  /** The names of each entity's fields. */
  public static Map<String, List<String>> entities() {
    Map<String, List<String>> entities = new TreeMap<>();
    for (Entity entity : Entities.ALL) {
      entities.put(entity.name(), entity.fields().stream().map(Field::name).toList());
    }
    return entities;
  }

  public long activeNodes() {
    return active(Entities.NODES);
  }

  public long activeResources() {
    return active(Entities.RESOURCES);
  }

  private long active(Entity entity) {
    Sql count = SqlCompiler.total(context(NodeScope.ALL), Select.all(entity).hidingInactive(true));
    try (Session session = store.open(timeout)) {
      return session.number(count);
    }
  }

  private Answer start(JsonNode query, SqlCompiler.Context context) {
    Statement statement = statement(query, context);
    return new Answer(store.open(timeout), statement, Answer.Shape.ARRAY, false);
  }

  private Statement statement(JsonNode query, SqlCompiler.Context context) {
    return SqlCompiler.rows(context, Select.ofFrom(ast(query)).hidingInactive(true));
  }

  private static RuntimeException unwrapped(IOException failure) {
    return failure.getCause() instanceof RuntimeException cause
        ? cause
        : new UncheckedIOException(failure);
  }

  /** A string is PQL, unless it begins as a JSON array does. */
  JsonNode ast(JsonNode query) {
    if (!query.isTextual()) {
      return query;
    }
    String text = query.asText();
    if (text.length() > maxSize) {
      throw new Problem(
          413,
          "The query is too large: the limit is " + maxSize + " bytes (flyloft.query.max-size)");
    }
    return AST_TEXT.matcher(text).lookingAt()
        ? Parameters.json(text, "The query")
        : Pql.parse(text);
  }

  SqlCompiler.Context context(NodeScope scope) {
    return new SqlCompiler.Context(scope, nodePurgeTtl, false);
  }

  /** A caller may ask for less time than the setting allows, but not for more. */
  Session open(Optional<Duration> asked) {
    return store.open(asked.filter(limit -> limit.compareTo(timeout) < 0).orElse(timeout));
  }

  int maxSize() {
    return maxSize;
  }

  @Override
  public void close() {
    store.close();
    forCompiles.close();
  }
}
