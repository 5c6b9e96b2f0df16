package flyloft.catalog;

import flyloft.catalog.PrewarmStore.Watched;
import flyloft.db.Database;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Finds the nodes that a change may affect. It reads only the inputs under the changed topics,
 * checks equal ones once, and reads a node's facts only for an input that depends on them.
 */
record Suspects(
    Database database,
    PrewarmStore store,
    WatchStore watches,
    BackgroundCompiler compiler,
    BooleanSupplier running) {
  private static final int PAGE = 500;

  /** {@code found} runs after each page that queued some. */
  void queue(Target target, Set<String> topics, Runnable found) {
    World anyNode = compiler.world(Replay.ofNobody(target.environment()));
    Map<String, Boolean> holdsByDigest = new HashMap<>();
    List<Watched> page = database.query(db -> store.watched(db, target, topics, 0, "", PAGE));
    while (!page.isEmpty() && running.getAsBoolean()) {
      Set<Long> suspects = new HashSet<>();
      for (Watched row : page) {
        if (!suspects.contains(row.request()) && !holds(row, anyNode, holdsByDigest)) {
          suspects.add(row.request());
        }
      }
      if (!suspects.isEmpty()) {
        database.run(db -> store.queue(db, target, suspects));
        found.run();
      }
      Watched last = page.get(page.size() - 1);
      page =
          database.query(
              db -> store.watched(db, target, topics, last.request(), last.type(), PAGE));
    }
  }

  private boolean holds(Watched row, World anyNode, Map<String, Boolean> holdsByDigest) {
    Boolean known = holdsByDigest.get(row.digest());
    if (known != null) {
      return known;
    }
    Input input =
        row.input().length > 0
            ? watches.open(row.input())
            : database.query(db -> watches.find(db, row.request(), row.type())).orElse(null);
    if (input == null) {
      return true;
    }
    if (Watch.of(input).needs() == Watch.Needs.THE_NODE) {
      World world = compiler.lastRequest(row.certname()).map(compiler::world).orElse(anyNode);
      // Or each change of a group would have the ENC asked about every node.
      world.classified().classifying().useLastEncAnswers();
      return world.firstChange(List.of(input)).isEmpty();
    }
    boolean holds = anyNode.firstChange(List.of(input)).isEmpty();
    holdsByDigest.put(row.digest(), holds);
    return holds;
  }
}
